#pragma once

#include <bennu/export.h>

#include <array>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bennu {

// What an error is about. A name is empty if it does not apply.
struct ErrorDetails {
  std::string postgresState;  // The SQLSTATE that PostgreSQL gives this error.
  std::string schema;
  std::string table;
  std::string column;
  std::string constraint;
  std::string detail;  // The key that broke a constraint, in the words of PostgreSQL's DETAIL.
};

// The exception for every failure that Bennu reports. The text of what() starts with the error code
// and SQLSTATE, as in "ERROR 1012 (42M03): ", and continues with the reason.
class BENNU_API SQLException : public std::runtime_error {
 public:
  // `sqlState` must have five characters. `line` and `column` are 0 if the error has no position in
  // the SQL.
  SQLException(int errorCode, std::string_view sqlState, std::string_view reason, int line = 0,
               int column = 0, ErrorDetails details = {});

  // Returns the number of this kind of error, which follows Apache Phoenix's numbering.
  // docs/reference/errors.md lists the numbers.
  [[nodiscard]] int getErrorCode() const noexcept { return errorCode_; }
  // Returns the SQLSTATE of the connection's dialect.
  [[nodiscard]] std::string getSQLState() const { return {sqlState_.begin(), sqlState_.end()}; }

  // Returns the reason for the error, without the code or the position.
  [[nodiscard]] std::string getReason() const;

  // These return the line and the column (in characters) of the error in the statement. Both count
  // from 1, and are 0 if the error has no position.
  [[nodiscard]] int getLine() const noexcept { return line_; }
  [[nodiscard]] int getColumn() const noexcept { return column_; }

  [[nodiscard]] const ErrorDetails& getDetails() const noexcept { return *details_; }

 private:
  int errorCode_;
  std::array<char, 5> sqlState_{};
  std::size_t reasonLength_;
  int line_;
  int column_;
  std::shared_ptr<const ErrorDetails> details_;
};

}  // namespace bennu
