#include "interfaces/shell/variables.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace bennu::shell {
namespace {

constexpr std::string_view opening = "${var:";

std::string escapedFor(char quote, const std::string& value) {
  if (quote == '\'') return absl::StrReplaceAll(value, {{"'", "''"}, {"\\", "\\\\"}});
  return quote == '"' ? absl::StrReplaceAll(value, {{"\"", "\"\""}}) : value;
}

// Returns the length of the prefix of `sql` that is copied without substitution: a comment, an
// escape sequence or a single byte. `quote` is the open quote character, or NUL outside quotes.
std::size_t plainLength(std::string_view sql, char quote) {
  if (quote != '\0') return quote == '\'' && sql.front() == '\\' ? 2 : 1;
  if (sql.starts_with("--") || sql.starts_with("//")) return sql.find('\n');
  const bool isComment = sql.starts_with("/*") && !sql.starts_with("/*+");
  return isComment ? sql.find("*/", 2) : 1;
}

}  // namespace

std::string withVariables(std::string_view sql,
                          const std::map<std::string, std::string>& variables) {
  if (!absl::StrContains(sql, "${")) return std::string(sql);
  std::string result;
  char quote = '\0';
  while (!sql.empty()) {
    std::size_t length =
        absl::StartsWithIgnoreCase(sql, opening) ? sql.find('}') : std::string_view::npos;
    if (length != std::string_view::npos) {
      const std::string_view name = sql.substr(opening.size(), length - opening.size());
      const auto found = variables.find(absl::AsciiStrToLower(name));
      if (found == variables.end())
        throw std::invalid_argument(
            fmt::format("The variable {0} has no value. Give it one with --var {0}=VALUE.", name));
      result += escapedFor(quote, found->second);
      sql.remove_prefix(length + 1);
      continue;
    }
    length = std::min(plainLength(sql, quote), sql.size());
    if (sql.front() == quote) {
      quote = '\0';
    } else if (quote == '\0' && (sql.front() == '\'' || sql.front() == '"')) {
      quote = sql.front();
    }
    result += sql.substr(0, length);
    sql.remove_prefix(length);
  }
  return result;
}

}  // namespace bennu::shell
