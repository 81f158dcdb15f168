#pragma once

#include <bennu/connection.h>
#include <bennu/export.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace bennu {

namespace detail {
struct DatabaseState;
}  // namespace detail

// Names ignore case, and an unknown one is an error. docs/api.md lists them.
using Properties = std::map<std::string, std::string>;

// Keeps a directory open, so that connections come and go cheaply. All handles on one directory in
// a process share one open database, which closes with the last of them.
class BENNU_API Database {
 public:
  // `url` is "bennu:DIR[;Key=Value]..." or "bennu::memory:", a private database in memory.
  // A missing or empty directory becomes a new database. One that another process holds, that is
  // not a Bennu database or that has a newer format is refused, and left untouched.
  // `properties` win over those in the URL, and are the defaults for connect().
  [[nodiscard]] static Database open(std::string_view url, const Properties& properties = {});

  Database(Database&& other) noexcept;
  Database& operator=(Database&& other) noexcept;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // Any number of threads may call this at once.
  [[nodiscard]] Connection connect(const Properties& properties = {}) const;

  // Lets go of the database. Its connections stay open.
  void close() noexcept;

 private:
  explicit Database(std::unique_ptr<detail::DatabaseState> state) noexcept;

  std::unique_ptr<detail::DatabaseState> state_;
};

class BENNU_API DriverManager {
 public:
  // Database::open(url, properties).connect().
  [[nodiscard]] static Connection getConnection(std::string_view url,
                                                const Properties& properties = {});
};

// The library's version, such as "0.1.0".
[[nodiscard]] BENNU_API std::string_view version() noexcept;

}  // namespace bennu
