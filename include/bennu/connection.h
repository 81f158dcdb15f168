#pragma once

#include <bennu/export.h>
#include <bennu/metadata.h>
#include <bennu/rows.h>
#include <bennu/statement.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

// The transaction isolation levels, with JDBC's numbers.
enum class Isolation : std::uint8_t {
  // Each statement reads a new snapshot, and only an UPDATE or a DELETE can conflict. This is the
  // default level.
  ReadCommitted = 2,
  // A transaction reads one snapshot throughout. It conflicts if a row that it writes has changed
  // since that snapshot was taken.
  RepeatableRead = 4,
};

// A connection to a database, which runs one transaction at a time. Until commit(), its writes are
// visible only to the connection itself. Autocommit is off by default.
class BENNU_API Connection {
 public:
  // These constants are JDBC's names for the two isolation levels.
  // NOLINTBEGIN(readability-identifier-naming)
  static constexpr Isolation TRANSACTION_READ_COMMITTED = Isolation::ReadCommitted;
  static constexpr Isolation TRANSACTION_REPEATABLE_READ = Isolation::RepeatableRead;
  // NOLINTEND(readability-identifier-naming)

  explicit Connection(std::shared_ptr<detail::ConnectionState> state) noexcept;
  Connection(Connection&& other) noexcept;
  Connection& operator=(Connection&& other) noexcept;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  [[nodiscard]] Statement createStatement();
  // Parses `sql`, and throws at once if it has a syntax error. Names and types are checked when the
  // statement is first executed.
  [[nodiscard]] PreparedStatement prepareStatement(std::string_view sql);

  // Executes a query with `binds` as the values of its parameters. Returns the rows as tuples of
  // `Columns`, whose values are read as by ResultSet::get.
  template <typename... Columns, typename... Binds>
  [[nodiscard]] Rows<Columns...> query(std::string_view sql, const Binds&... binds) {
    return Rows<Columns...>(prepareWith(sql, binds...).executeQuery());
  }
  // Executes a statement that returns no rows, with `binds` as the values of its parameters.
  // Returns the number of rows that the statement changed.
  template <typename... Binds>
  std::int64_t execute(std::string_view sql, const Binds&... binds) {
    return prepareWith(sql, binds...).executeUpdate();
  }

  // Turning autocommit on commits any pending writes.
  void setAutoCommit(bool autoCommit);
  [[nodiscard]] bool getAutoCommit() const;
  // Atomically stores all the pending writes and their index entries. If commit() throws, the
  // transaction has been rolled back. After a conflict error (523), run the transaction again.
  void commit();
  void rollback();

  // Changing the level while writes are pending throws a transaction-in-progress error (9005).
  void setTransactionIsolation(Isolation level);
  [[nodiscard]] Isolation getTransactionIsolation() const;

  // Returns the schema for names that do not specify one, as set by the property Schema or by USE.
  // The result may be empty.
  [[nodiscard]] std::string getSchema() const;
  [[nodiscard]] DatabaseMetaData getMetaData() const;
  // Returns warnings about the properties that were accepted but ignored when the connection was
  // opened.
  [[nodiscard]] std::vector<std::string> getWarnings() const;

  // Rolls back any pending writes, and closes the connection with its statements and result sets.
  void close() noexcept;
  [[nodiscard]] bool isClosed() const noexcept;

 private:
  template <typename... Binds>
  PreparedStatement prepareWith(std::string_view sql, const Binds&... binds) {
    PreparedStatement statement = prepareStatement(sql);
    [[maybe_unused]] int index = 0;
    (statement.set(++index, binds), ...);
    return statement;
  }
  [[nodiscard]] detail::ConnectionState& state() const;

  std::shared_ptr<detail::ConnectionState> state_;
};

}  // namespace bennu
