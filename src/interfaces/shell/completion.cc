#include "interfaces/shell/completion.h"

#include "interfaces/shell/commands.h"
#include "interfaces/shell/names.h"
#include "interfaces/shell/terminal_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <array>
#include <set>

namespace bennu::shell {
namespace {

bool isInName(char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

// Removes the last word from `text`, and returns that word.
std::string_view takeLastWord(std::string_view& text) {
  std::size_t start = text.size();
  while (start > 0 &&
         (isInName(text[start - 1]) || text[start - 1] == '!' || text[start - 1] == '"'))
    --start;
  const std::string_view word = text.substr(start);
  text = text.substr(0, start);
  return word;
}

// Returns whether a table name is expected after `word`.
bool leadsToTable(std::string_view word) {
  constexpr auto words =
      std::to_array<std::string_view>({"FROM", "JOIN", "INTO", "UPDATE", "COPY", "STATISTICS"});
  return word.starts_with('!') || std::ranges::count(words, absl::AsciiStrToUpper(word)) > 0;
}

// Collects the keywords and names that start with the word being completed.
class Candidates {
 public:
  explicit Candidates(std::string_view word)
      : word_(word), isLower_(std::ranges::any_of(word, absl::ascii_islower)) {}

  void addWord(const std::string& word) {
    if (absl::StartsWithIgnoreCase(word, word_))
      found_.insert(isLower_ ? absl::AsciiStrToLower(word) : word);
  }

  void addNames(ResultSet rows, std::string_view label) {
    while (rows.next()) {
      const std::string name = rows.getString(label);
      // The columns of the system tables would crowd out the user's.
      const bool isSystemColumn =
          label == "COLUMN_NAME" && rows.getString("TABLE_SCHEM") == "SYSTEM";
      if (name.empty() || printable(name) != name || isSystemColumn) continue;
      // An index names its columns family:name, and those names are not offered.
      if (label == "COLUMN_NAME" && absl::StrContains(name, ':')) continue;
      const bool isPlain = absl::ascii_isalpha(name.front()) &&
                           std::ranges::all_of(name, isInName) &&
                           absl::AsciiStrToUpper(name) == name;
      if (isPlain) {
        addWord(name);
      } else if (absl::StartsWithIgnoreCase(name, absl::StripPrefix(word_, "\""))) {
        found_.insert(inDoubleQuotes(name));
      }
    }
  }

  [[nodiscard]] Completion finish() const {
    return {std::string(word_), {found_.begin(), found_.end()}};
  }

 private:
  std::string_view word_;
  bool isLower_;
  std::set<std::string> found_;
};

}  // namespace

Completion complete(Connection& connection, std::string_view typed) {
  const std::string_view word = takeLastWord(typed);
  Candidates candidates(word);
  if (word.starts_with('!')) {
    for (const std::string& name : commandNames()) candidates.addWord(name);
    return candidates.finish();
  }
  const bool isQualified = absl::ConsumeSuffix(&typed, ".");
  const std::string qualifier = isQualified ? absl::AsciiStrToUpper(takeLastWord(typed)) : "";
  typed = absl::StripTrailingAsciiWhitespace(typed);
  const bool isFirst = typed.empty() && !isQualified;
  const bool wantsTable = leadsToTable(takeLastWord(typed));

  const DatabaseMetaData catalog = connection.getMetaData();
  if (!isFirst) {
    candidates.addNames(
        catalog.getTables({}, patternFor(qualifier), {}, {"TABLE", "VIEW", "SYSTEM TABLE", "CDC"}),
        "TABLE_NAME");
    if (!isQualified) candidates.addNames(catalog.getSchemas(), "TABLE_SCHEM");
  }
  if (wantsTable) return candidates.finish();
  if (!isFirst) candidates.addNames(catalog.getColumns(), "COLUMN_NAME");
  if (isQualified) return candidates.finish();
  for (const std::string& keyword : sqlKeywords()) candidates.addWord(keyword);
  if (!isFirst && candidates.finish().candidates.empty())
    candidates.addNames(catalog.getFunctions(), "FUNCTION_NAME");
  return candidates.finish();
}

}  // namespace bennu::shell
