// Fuzzes the detection of a text file's layout and types, and the reading of its fields. An input
// is a byte that selects the format and the statement, and the file.
#include <bennu/bennu.h>
#include <bennu/files.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "fuzzer.h"

namespace bennu::test {
namespace {

Connection connect() {
  enableFiles();
  Connection connection = DriverManager::getConnection("bennu::memory:;Threads=1;MemoryLimit=64MB");
  connection.execute(
      "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR, d DECIMAL, s TIMESTAMP, a VARCHAR[])");
  return connection;
}

}  // namespace

void tryInput(std::string_view input) {
  constexpr auto loads = std::to_array<const char*>(
      {"", " (SKIP_BAD_ROWS)", " (DECIMAL_SEPARATOR ',', COMMENT '#')", " (FORMAT TEXT)"});
  static Connection& connection = *new Connection(connect());
  if (input.empty()) return;
  const auto choice = static_cast<std::uint8_t>(input.front());
  const std::string path =
      std::filesystem::temp_directory_path() /
      ("bennu-fuzz-" + std::to_string(::getpid()) + (choice % 2 == 0 ? ".csv" : ".jsonl"));
  std::ofstream(path, std::ios::binary) << input.substr(1);
  connection.rollback();
  const std::size_t statement = choice / 2 % (loads.size() + 1);
  if (statement < loads.size()) {
    connection.execute(std::string("COPY t FROM ?") + loads.at(statement), path);
    return;
  }
  ResultSet rows = connection.createStatement().executeQuery("SELECT * FROM '" + path + "'");
  while (rows.next()) continue;
}

}  // namespace bennu::test
