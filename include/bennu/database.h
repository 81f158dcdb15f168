#pragma once

#include <bennu/connection.h>
#include <bennu/export.h>
#include <bennu/function.h>
#include <bennu/monitoring.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace bennu {

namespace detail {
struct DatabaseState;
}  // namespace detail

// Names ignore case, and an unknown one is an error. docs/reference/api.md lists them.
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

  // Makes `callable` a SQL function of every connection to this database, until that closes. Its
  // C++ signature gives the SQL one:
  //
  //   bool, int32_t, int64_t, float, double    BOOLEAN, INTEGER, BIGINT, FLOAT, DOUBLE
  //   Decimal, Date, Timestamp                 DECIMAL, DATE, TIMESTAMP
  //   string, string_view                      VARCHAR
  //   vector<byte>, span<const byte>           VARBINARY
  //
  // A NULL argument gives NULL with no call, unless its parameter is an optional. Several threads
  // may call it at once, and what it throws fails only the statement. A name in use is error 6002.
  template <typename Callable>
  void registerFunction(std::string_view name, Callable callable,
                        Determinism determinism = Determinism::Deterministic) {
    addFunction(name, detail::defineScalar(std::function(std::move(callable))), determinism);
  }

  // The same for an aggregate. Each group starts as a copy of `empty`, whose type has
  //
  //   void add(parameters...);           for each row, but those with a NULL that it cannot take
  //   void merge(const State& other);    as a group may be added up in parts, on several threads
  //   Result finish() const;
  template <typename State>
  void registerAggregate(std::string_view name, const State& empty = State()) {
    addAggregate(name, detail::defineAggregate(empty));
  }

  // What SYSTEM.METRICS has, in Prometheus's text format.
  [[nodiscard]] std::string getMetrics() const;
  // It is given each slow statement, on that statement's thread, and each failure of background
  // work. Calls come one at a time, and what they throw is dropped. It takes the place of any
  // other.
  void setLogCallback(LogCallback callback);

  // Lets go of the database. Its connections stay open.
  void close() noexcept;

 private:
  explicit Database(std::unique_ptr<detail::DatabaseState> state) noexcept;
  void addFunction(std::string_view name, detail::ScalarDefinition definition,
                   Determinism determinism);
  void addAggregate(std::string_view name, detail::AggregateDefinition definition);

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
