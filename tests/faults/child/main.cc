// The child process of the fault tests.
//
//   bennu_test_faulty DIR PROPERTIES kill|power|full|error CALL open|run
//
// Each line of the input is a step, which is one statement or a transaction of several. The program
// prints "ok" or the error for each step. The fault is injected at call number CALL. With "open"
// the count starts before the database is opened, and with "run" it starts afterwards.
//
// A step that starts with "& " is repeated by several threads until it fails.
//
// The program stops at a step that fails with an I/O error. If the fault is a full disk, it still
// tries the remaining steps, as an application would, but prints nothing for them. It then waits
// until a write succeeds, and prints "writable". The last line is "no fault" if the program made
// fewer than CALL calls.
#include <bennu/bennu.h>
#include <bennu/files.h>

#include <chrono>
#include <future>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "faults/child/faults.h"

namespace bennu::test {
namespace {

constexpr int ioError = 101;

void repeatOnThreads(const std::string& url, const std::string& sql) {
  std::vector<std::future<void>> threads(8);
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      for (Connection connection = DriverManager::getConnection(url);;) connection.execute(sql);
    });
  }
  threads.front().get();
}

// Runs the steps from the standard input. Returns false if it stopped at an I/O error.
bool runSteps(const std::string& url, Connection& connection, std::ostream& out) {
  for (std::string step; std::getline(std::cin, step);) {
    try {
      if (step.starts_with("& ")) repeatOnThreads(url, step.substr(2));
      for (const ScriptStatement& statement : splitScript(step)) connection.execute(statement.sql);
      out << "ok\n" << std::flush;
    } catch (const SQLException& error) {
      connection.rollback();
      out << "error " << error.getErrorCode() << '\n' << std::flush;
      if (error.getErrorCode() != ioError) continue;
      std::cerr << error.what() << '\n';
      return false;
    }
  }
  return true;
}

void waitUntilWritable(Connection& connection) {
  for (int triesLeft = 600;; --triesLeft) {
    try {
      connection.execute("CREATE SCHEMA IF NOT EXISTS writable");
      std::cout << "writable\n";
      return;
    } catch (const SQLException&) {
      if (triesLeft == 0) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
}

void run(std::span<char*, 5> arguments) {
  const std::map<std::string, Fault> faults{{"kill", Fault::Kill},
                                            {"power", Fault::PowerLoss},
                                            {"full", Fault::FullDisk},
                                            {"error", Fault::IoError}};
  const std::string folder = arguments[0];
  const Fault fault = faults.at(arguments[2]);
  const bool countsOpening = std::string(arguments[4]) == "open";
  if (fault == Fault::PowerLoss) watchFolder(folder);

  enableFiles();
  if (countsOpening) armFault(fault, std::stoi(arguments[3]));
  const std::string url = "bennu:" + folder + ";AutoCommit=true" + arguments[1];
  Connection connection = DriverManager::getConnection(url);
  if (!countsOpening) armFault(fault, std::stoi(arguments[3]));
  const bool hasRunAll = runSteps(url, connection, std::cout);
  for (std::ostream nowhere(nullptr); fault == Fault::FullDisk && std::cin;)
    runSteps(url, connection, nowhere);
  if (fault == Fault::Kill || fault == Fault::PowerLoss) connection.close();
  const bool hasFaultCome = disarmFault();
  if (!hasRunAll && fault == Fault::FullDisk) waitUntilWritable(connection);
  if (!hasFaultCome) std::cout << "no fault\n";
}

}  // namespace
}  // namespace bennu::test

int main(int argc, char** argv) try {
  if (argc != 6) return 1;
  bennu::test::run(std::span<char*, 5>(argv + 1, 5));
  return 0;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
