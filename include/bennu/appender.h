#pragma once

#include <bennu/connection.h>
#include <bennu/export.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

namespace detail {
class AppenderState;
}  // namespace detail

// Loads a table one row at a time, with no SQL:
//
//   Appender tracks(connection, "tracks");
//   tracks.appendRow(deviceId, time, latitude, longitude);
//   connection.commit();
//
// The rows are gathered, and stored in large batches as COPY stores them. That happens at the
// latest when the connection runs a statement or commits, so they belong to its transaction like
// any other writes. With autocommit on, each batch is a commit.
class BENNU_API Appender {
 public:
  // The rows have a value for each of `columns`, or else for each column of the table. The names
  // are not SQL, and a plain one may be in any case.
  Appender(Connection& connection, std::string_view table,
           const std::vector<std::string>& columns = {});
  Appender(Appender&& other) noexcept;
  Appender& operator=(Appender&& other) noexcept;
  Appender(const Appender&) = delete;
  Appender& operator=(const Appender&) = delete;
  // Stores the rows that are left. An error is thrown by the connection's next statement or commit.
  ~Appender();

  // Takes the types that PreparedStatement::set does. If a column cannot hold its value, this
  // throws, and only that row is left out.
  template <typename... Values>
  void appendRow(const Values&... values) {
    int index = 0;
    startRow(sizeof...(Values));
    (row_.set(++index, values), ...);
    endRow();
  }

  // These two build a row whose width is known only at run time. `column` counts from 1, and each
  // must be set for each row.
  template <typename T>
  void set(int column, const T& value) {
    row_.set(column, value);
  }
  void endRow();

  // Stores the rows that have been gathered. If one of them breaks a constraint, none is stored.
  void flush();

 private:
  void startRow(std::size_t values);
  [[nodiscard]] detail::AppenderState& state() const;
  void finish() noexcept;

  std::shared_ptr<detail::AppenderState> state_;
  PreparedStatement row_;  // This only holds the values of a row, and is never executed.
};

}  // namespace bennu
