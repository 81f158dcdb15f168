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

// The properties of a database or a connection, which docs/reference/api.md lists. Their names are
// not case-sensitive, and an unknown name is an error.
using Properties = std::map<std::string, std::string>;

// A handle that keeps a database open, so that connections are cheap to open and close. Within a
// process, all the handles on one directory share one open database, which closes when the last of
// them closes.
class BENNU_API Database {
 public:
  // Opens the database at `url`, which is "bennu:DIR[;Key=Value]...",
  // "bennu:s3://bucket/prefix[;Key=Value]..." for a database in a bucket, or "bennu::memory:" for a
  // private database in memory. `properties` override the properties in the URL, and are the
  // defaults for connect().
  //
  // A missing or empty directory becomes a new database. Throws SQLException, and leaves the
  // directory untouched, if another process holds it, if it is not a Bennu database, or if it has a
  // newer format.
  [[nodiscard]] static Database open(std::string_view url, const Properties& properties = {});

  Database(Database&& other) noexcept;
  Database& operator=(Database&& other) noexcept;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  // Opens a connection. Any number of threads may call this at once.
  [[nodiscard]] Connection connect(const Properties& properties = {}) const;

  // Registers `callable` as a SQL function for every connection to this database, until the
  // database closes. The SQL signature is derived from the C++ signature:
  //
  //   bool, int32_t, int64_t, float, double    BOOLEAN, INTEGER, BIGINT, FLOAT, DOUBLE
  //   Decimal, Date, Timestamp                 DECIMAL, DATE, TIMESTAMP
  //   string, string_view                      VARCHAR
  //   vector<byte>, span<const byte>           VARBINARY
  //
  // If an argument is NULL and its parameter is not a std::optional, the result is NULL and
  // `callable` is not called. Several threads may call `callable` at once, and an exception from it
  // fails only the statement. Throws a function-exists error (6002) if `name` is already in use.
  template <typename Callable>
  void registerFunction(std::string_view name, Callable callable,
                        Determinism determinism = Determinism::Deterministic) {
    addFunction(name, detail::defineScalar(std::function(std::move(callable))), determinism);
  }

  // Registers an aggregate function, under the same rules as registerFunction(). The state of each
  // group starts as a copy of `empty`, whose type must have these members:
  //
  //   void add(parameters...);
  //   void merge(const State& other);
  //   Result finish() const;
  //
  // add() is called for each row, except rows that have NULL for a parameter that is not a
  // std::optional. merge() is needed because a group may be aggregated in parts, on several
  // threads.
  template <typename State>
  void registerAggregate(std::string_view name, const State& empty = State()) {
    addAggregate(name, detail::defineAggregate(empty));
  }

  // Returns the contents of SYSTEM.METRICS in Prometheus's text format.
  [[nodiscard]] std::string getMetrics() const;
  // Sets the function that receives log entries, and replaces any earlier callback. The callback is
  // called for each slow statement, on that statement's thread, and for each failure of background
  // work. Calls are made one at a time, and exceptions from the callback are ignored.
  void setLogCallback(LogCallback callback);

  // Makes a handle that was opened with ReadOnly the database's writer. In a bucket it takes over
  // from
  // any other writer. In a directory that writer must have ended. Later connections can write, and
  // have the handle's functions and log callback. Earlier ones stay read-only. Throws as open()
  // does, and then changes nothing. Any thread may call this while others call connect().
  void promote();

  // Releases this handle. The connections that it opened stay open.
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
  // Opens a database and connects to it, as Database::open(url, properties).connect() does.
  [[nodiscard]] static Connection getConnection(std::string_view url,
                                                const Properties& properties = {});
};

// Returns the library's version, such as "0.1.0".
[[nodiscard]] BENNU_API std::string_view version() noexcept;

}  // namespace bennu
