#include "peers/sqlite.h"

#include "peers/cache_size.h"

#include <fmt/format.h>

#include <stdexcept>

namespace bench {
namespace {

[[noreturn]] void throwLastError(sqlite3* database) {
  throw std::runtime_error(fmt::format("SQLite: {}", sqlite3_errmsg(database)));
}

}  // namespace

SqliteStatement::SqliteStatement(sqlite3* database, std::string_view sql) {
  sqlite3_stmt* statement = nullptr;
  const int status = sqlite3_prepare_v3(database, sql.data(), static_cast<int>(sql.size()),
                                        SQLITE_PREPARE_PERSISTENT, &statement, nullptr);
  if (status != SQLITE_OK) throwLastError(database);
  statement_.reset(statement);
}

void SqliteStatement::bind(int index, std::int64_t value) {
  check(sqlite3_bind_int64(statement_.get(), index, value));
}

void SqliteStatement::bind(int index, std::string_view value) {
  check(sqlite3_bind_text(statement_.get(), index, value.data(), static_cast<int>(value.size()),
                          SQLITE_STATIC));
}

bool SqliteStatement::step() {
  if (sqlite3_step(statement_.get()) == SQLITE_ROW) return true;
  reset();  // This throws if the step failed.
  return false;
}

void SqliteStatement::reset() { check(sqlite3_reset(statement_.get())); }

std::int64_t SqliteStatement::getLong(int column) const {
  return sqlite3_column_int64(statement_.get(), column - 1);
}

AnswerRow SqliteStatement::getRow() const {
  AnswerRow row;
  for (int column = 0; column < sqlite3_column_count(statement_.get()); ++column) {
    const unsigned char* text = sqlite3_column_text(statement_.get(), column);
    row.emplace_back(text != nullptr ? reinterpret_cast<const char*>(text) : "");
  }
  return row;
}

void SqliteStatement::check(int status) const {
  if (status != SQLITE_OK) throwLastError(sqlite3_db_handle(statement_.get()));
}

Sqlite::Sqlite(const std::filesystem::path& directory) {
  std::filesystem::create_directories(directory);
  constexpr int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
  sqlite3* database = nullptr;
  const int status = sqlite3_open_v2((directory / "data.db").c_str(), &database, flags, nullptr);
  database_.reset(database);
  if (status != SQLITE_OK) throwLastError(database);

  run("PRAGMA busy_timeout = 60000");
  run("PRAGMA journal_mode = WAL");
  run("PRAGMA synchronous = NORMAL");
  run(fmt::format("PRAGMA cache_size = -{}", cacheBytes / 1024));  // A negative size is in KiB.
  run(fmt::format("PRAGMA mmap_size = {}", cacheBytes));
}

SqliteStatement Sqlite::prepare(std::string_view sql) { return {database_.get(), sql}; }

Answer Sqlite::run(std::string_view sql) {
  SqliteStatement statement = prepare(sql);
  Answer answer;
  while (statement.step()) answer.push_back(statement.getRow());
  return answer;
}

}  // namespace bench
