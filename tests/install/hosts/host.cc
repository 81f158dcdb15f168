// A service that uses its own RocksDB, RE2 and OpenSSL beside Bennu, and goes from one to the
// other. check-hosts builds it with the system's compiler, as a program and as a plugin.
#include <bennu/bennu.h>
#include <bennu/files.h>
#include <openssl/evp.h>
#include <re2/re2.h>
#include <rocksdb/db.h>

#include <array>
#include <iostream>
#include <memory>
#include <string>

namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(std::string(what) + " gave a wrong answer.");
}

void useOwnLibraries(const std::string& folder) {
  rocksdb::Options options;
  options.create_if_missing = true;
  std::unique_ptr<rocksdb::DB> store;
#if ROCKSDB_MAJOR < 10
  rocksdb::DB* opened = nullptr;
  require(rocksdb::DB::Open(options, folder + "/rocksdb", &opened).ok(), "RocksDB");
  store.reset(opened);
#else
  require(rocksdb::DB::Open(options, folder + "/rocksdb", &store).ok(), "RocksDB");
#endif
  std::string value;
  require(store->Put({}, "key", "value").ok() && store->Flush({}).ok(), "RocksDB");
  require(store->Get({}, "key", &value).ok() && value == "value", "RocksDB");

  require(RE2::PartialMatch("order 42", "(\\d+)", &value) && value == "42", "RE2");

  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  require(EVP_Digest("a", 1, digest.data(), nullptr, EVP_md5(), nullptr) == 1, "OpenSSL");
  require(digest[0] == 0x0c, "OpenSSL");
}

void useBennu(bennu::Connection& conn, const std::string& folder) {
  conn.execute("CREATE TABLE IF NOT EXISTS note (id INTEGER PRIMARY KEY, words VARCHAR)");
  conn.execute("UPSERT INTO note VALUES (1, 'order 42')");
  conn.execute("COPY note TO ?", folder + "/note.parquet");
  conn.execute("COPY note FROM ?", folder + "/note.parquet");
  bennu::ResultSet row = conn.createStatement().executeQuery(
      "SELECT REGEXP_SUBSTR(words, '[0-9]+'), GET_BYTE(MD5('a'), 0) FROM note");
  require(row.next() && row.getString(1) == "42" && row.getInt(2) == 0x0c, "Bennu");
  try {
    conn.execute("DROP TABLE missing");
  } catch (const bennu::SQLException&) {
    return;
  }
  require(false, "An exception");
}

}  // namespace

extern "C" int serve(const char* folder) try {
  useOwnLibraries(folder);
  bennu::enableFiles();
  bennu::Connection conn =
      bennu::DriverManager::getConnection("bennu:" + std::string(folder) + "/db;AutoCommit=true");
  useBennu(conn, folder);
  useOwnLibraries(folder);
  useBennu(conn, folder);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
