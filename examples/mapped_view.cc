// Uses a view to query a RocksDB database that another part of the program owns and keeps open.
#include <bennu/bennu.h>
#include <rocksdb/db.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>

namespace {

std::int64_t countVisits(const std::string& directory) {
  rocksdb::Options options;
  options.create_if_missing = true;
  std::unique_ptr<rocksdb::DB> theirs;
  if (!rocksdb::DB::Open(options, directory, &theirs).ok()) return -1;
  for (const std::int64_t visits : {3, 40}) {
    const rocksdb::Slice value(reinterpret_cast<const char*>(&visits), sizeof visits);
    if (!theirs->Put({}, "page/" + std::to_string(visits), value).ok()) return -1;
  }

  bennu::Connection conn = bennu::DriverManager::getConnection("bennu::memory:");
  conn.execute(
      "CREATE VIEW counter (name VARCHAR PRIMARY KEY, visits BIGINT) SOURCE = ?, BYTE_ORDER = "
      "'LITTLE'",
      directory);
  const auto [total] =
      *conn.query<std::int64_t>("SELECT SUM(visits) FROM counter WHERE name LIKE 'page/%'").begin();
  return total;
}

}  // namespace

int main() try {
  const auto directory =
      std::filesystem::temp_directory_path() / ("mapped-view-" + std::to_string(::getpid()));
  const std::int64_t visits = countVisits(directory);
  std::filesystem::remove_all(directory);
  std::cout << visits << " visits\n";
  return visits == 43 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
