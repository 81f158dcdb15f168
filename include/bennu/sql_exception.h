#pragma once

#include <bennu/export.h>

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bennu {

// Every failure that Bennu reports. what() reads "ERROR 1012 (42M03): " and then the cause.
class BENNU_API SQLException : public std::runtime_error {
 public:
  // `sqlState` has five characters. `line` and `column` are 0 where no place in the SQL applies.
  SQLException(int errorCode, std::string_view sqlState, std::string_view reason, int line = 0,
               int column = 0);

  // Apache Phoenix's number for this kind of error. docs/reference/errors.md lists them.
  [[nodiscard]] int getErrorCode() const noexcept { return errorCode_; }
  [[nodiscard]] std::string getSQLState() const { return {sqlState_.begin(), sqlState_.end()}; }

  // The cause alone, without the code or the position.
  [[nodiscard]] std::string getReason() const;

  // The place in the statement, in lines and characters from 1, or 0 if there is none.
  [[nodiscard]] int getLine() const noexcept { return line_; }
  [[nodiscard]] int getColumn() const noexcept { return column_; }

 private:
  int errorCode_;
  std::array<char, 5> sqlState_{};
  std::size_t reasonLength_;
  int line_;
  int column_;
};

}  // namespace bennu
