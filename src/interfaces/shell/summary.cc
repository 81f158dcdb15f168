#include "interfaces/shell/summary.h"

#include <fmt/format.h>

#include <absl/strings/ascii.h>

#include <algorithm>

namespace bennu::shell {
namespace {

bool isInWord(char byte) { return absl::ascii_isalnum(byte) || byte == '_'; }

// Removes the next word from `sql`, and returns it in upper case.
std::string takeWord(std::string_view& sql) {
  sql = absl::StripLeadingAsciiWhitespace(sql);
  const std::string_view word(sql.begin(), std::ranges::find_if_not(sql, isInWord));
  sql.remove_prefix(word.size());
  return absl::AsciiStrToUpper(word);
}

// Returns the verb for the summary, such as "upserted", or an empty string if the statement is not
// one that changes rows.
std::string_view verbOf(std::string_view sql) {
  const std::string keyword = takeWord(sql);
  if (keyword == "UPSERT") return "upserted";
  if (keyword == "INSERT") return "inserted";
  if (keyword == "DELETE") return "deleted";
  if (keyword == "COPY") return "copied";
  if (keyword == "UPDATE" && takeWord(sql) != "STATISTICS") return "updated";
  return {};
}

}  // namespace

std::string countOfRows(std::int64_t count) {
  if (count == 0) return "no rows";
  return fmt::format("{} {}", count, count == 1 ? "row" : "rows");
}

std::string summarize(std::string_view sql, std::int64_t updateCount) {
  const std::string_view verb = verbOf(sql);
  if (!verb.empty()) return fmt::format("{} {}", countOfRows(updateCount), verb);
  return updateCount > 0 ? fmt::format("{} affected", countOfRows(updateCount)) : "OK";
}

}  // namespace bennu::shell
