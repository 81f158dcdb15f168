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

enum class Isolation : std::uint8_t {
  // Each statement reads a new snapshot. Only an UPDATE or DELETE can conflict. The default.
  ReadCommitted = 2,
  // A transaction reads one snapshot, and conflicts if a row that it writes has changed since.
  RepeatableRead = 4,
};

// One sequence of transactions on a database. Writes stay private, and visible to this connection
// alone, until commit(). Autocommit is off unless it is turned on.
class BENNU_API Connection {
 public:
  // JDBC's names for the two levels.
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
  // Reports syntax errors at once. Names and types are checked when the statement first runs.
  [[nodiscard]] PreparedStatement prepareStatement(std::string_view sql);

  // Runs a query with these binds. Its rows come as tuples, read as by ResultSet::get.
  template <typename... Columns, typename... Binds>
  [[nodiscard]] Rows<Columns...> query(std::string_view sql, const Binds&... binds) {
    return Rows<Columns...>(prepareWith(sql, binds...).executeQuery());
  }
  // Runs a statement that returns no rows, and gives the number that it changed.
  template <typename... Binds>
  std::int64_t execute(std::string_view sql, const Binds&... binds) {
    return prepareWith(sql, binds...).executeUpdate();
  }

  // Turning autocommit on commits what is pending.
  void setAutoCommit(bool autoCommit);
  [[nodiscard]] bool getAutoCommit() const;
  // Stores every pending write, with its index entries, or none. A commit that throws has rolled
  // back. After a conflict (523), run the transaction again.
  void commit();
  void rollback();

  // Refused while writes are pending.
  void setTransactionIsolation(Isolation level);
  [[nodiscard]] Isolation getTransactionIsolation() const;

  // That of names which have none, as the property Schema or USE has set it. It may be empty.
  [[nodiscard]] std::string getSchema() const;
  [[nodiscard]] DatabaseMetaData getMetaData() const;
  // The properties that were accepted and ignored when it was opened.
  [[nodiscard]] std::vector<std::string> getWarnings() const;

  // Rolls back, and closes this connection's statements and result sets.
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
