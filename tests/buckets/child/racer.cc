// The child process of the tests of buckets.
//
//   bennu_test_racer URL exit|count|race FIRST
//
// It inserts keys from FIRST into the table T, and prints each one whose commit has returned. With
// "exit" it ends after one, and leaves the database open. With "count" it goes on until an error.
// With "race" it then opens the database again.
#include <bennu/bennu.h>
#include <bennu/files.h>

#include <cstdlib>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
  if (argc != 4) return 1;
  const std::string mode = argv[2];
  std::int64_t next = std::stoll(argv[3]);
  bennu::enableFiles();
  do {
    try {
      for (bennu::Connection connection = bennu::DriverManager::getConnection(argv[1]);;) {
        const std::string key = std::to_string(next++);
        connection.execute("INSERT INTO t VALUES (" + key + ")");
        std::cout << key + '\n' << std::flush;
        if (mode == "exit") std::exit(0);  // NOLINT(concurrency-mt-unsafe)
      }
    } catch (const bennu::SQLException& error) {
      std::cerr << error.what() << '\n';
    }
  } while (mode == "race");
  return 2;
}
