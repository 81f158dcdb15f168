#pragma once

#include <bennu/dialect.h>
#include <bennu/export.h>
#include <bennu/metadata.h>
#include <bennu/rows.h>
#include <bennu/statement.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bennu {

// The transaction isolation levels, with JDBC's numbers.
enum class Isolation : std::uint8_t {
  // Each statement reads a new snapshot, and a write waits for the rows that it needs. This is the
  // default level.
  ReadCommitted = 2,
  // A transaction reads one snapshot throughout. It conflicts if a row that it writes has changed
  // since that snapshot was taken.
  RepeatableRead = 4,
  // Transactions at this level have the same effect as if they had run one after another. One that
  // writes conflicts if anything that it has read has changed since its snapshot.
  Serializable = 8,
};

enum class TransactionStatus : std::uint8_t {
  Idle,    // No transaction has begun.
  Active,  // BEGIN has run, or a statement has run while autocommit is off.
  Failed,  // An error has ended the transaction's work, and ROLLBACK is due.
};

// A point in a transaction that it can be rolled back to. It is valid until it is released, until
// the transaction is rolled back to an earlier point, or until the transaction ends.
class Savepoint {
 public:
  Savepoint(std::int64_t id, std::string name) : id_(id), name_(std::move(name)) {}

  [[nodiscard]] std::int64_t getSavepointId() const noexcept { return id_; }
  // The name is empty if the savepoint was set without one.
  [[nodiscard]] const std::string& getSavepointName() const noexcept { return name_; }

 private:
  std::int64_t id_;
  std::string name_;
};

// A connection to a database, which runs one transaction at a time. Until commit(), its writes are
// visible only to the connection itself. Autocommit is off by default.
class BENNU_API Connection {
 public:
  // These constants are JDBC's names for the isolation levels.
  // NOLINTBEGIN(readability-identifier-naming)
  static constexpr Isolation TRANSACTION_READ_COMMITTED = Isolation::ReadCommitted;
  static constexpr Isolation TRANSACTION_REPEATABLE_READ = Isolation::RepeatableRead;
  static constexpr Isolation TRANSACTION_SERIALIZABLE = Isolation::Serializable;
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
  // Atomically stores all the pending writes and DDL. If commit() throws, the transaction has been
  // rolled back. After a conflict error (523), run the transaction again.
  void commit();
  void rollback();
  [[nodiscard]] TransactionStatus getTransactionStatus() const;
  // Returns whether a rollback would undo anything: writes, DDL, locks or savepoints.
  [[nodiscard]] bool hasUncommittedWork() const;

  // Savepoints need autocommit to be off, or BEGIN to have run (9010). A name is folded as in SQL,
  // so ROLLBACK TO can refer to it. A savepoint that is no longer valid causes an error (9011).
  Savepoint setSavepoint(std::string_view name = "");
  // Undoes the work since the savepoint, which stays valid.
  void rollback(const Savepoint& savepoint);
  // Forgets the savepoint and all later ones, and keeps their work.
  void releaseSavepoint(const Savepoint& savepoint);

  // A statement group is for a program that runs statements on behalf of a client who sends several
  // without waiting for their results, as the server does. The group takes effect whole or not at
  // all.
  //
  // Call beginStatementGroup() before each statement. If autocommit is on and no transaction has
  // begun, it begins one that endStatementGroup() commits. Call failStatementGroup() after an
  // error. If the group is inside a transaction that BEGIN began, and has written or has met a
  // conflict, the status becomes Failed.
  void beginStatementGroup();
  void endStatementGroup();
  void failStatementGroup();

  // Changing the level or the access mode while anything is pending throws a
  // transaction-in-progress error (9005).
  void setTransactionIsolation(Isolation level);
  [[nodiscard]] Isolation getTransactionIsolation() const;
  // A read-only transaction refuses writes, DDL and FOR UPDATE (518).
  void setReadOnly(bool isReadOnly);
  [[nodiscard]] bool isReadOnly() const;

  // Sets the longest wait for one lock, after which the statement fails (9012). Zero means no
  // limit.
  void setLockTimeout(std::chrono::milliseconds timeout);

  // Returns the schema for names that do not specify one, as set by the property Schema or by USE.
  // The result may be empty.
  [[nodiscard]] std::string getSchema() const;
  [[nodiscard]] Dialect getDialect() const;
  [[nodiscard]] DatabaseMetaData getMetaData() const;
  // Returns warnings about the properties that were accepted but ignored when the connection was
  // opened.
  [[nodiscard]] std::vector<std::string> getWarnings() const;

  // Rolls back any pending writes, and closes the connection with its statements and result sets.
  void close() noexcept;
  [[nodiscard]] bool isClosed() const noexcept;

 private:
  friend struct detail::Internals;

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
