// Fuzzes the functions that parse their arguments, such as patterns, templates and paths. An input
// is a byte that selects the expression, and two texts with a line break between them.
#include <absl/strings/str_split.h>
#include <bennu/bennu.h>

#include <array>

#include "fuzzer.h"

namespace bennu::test {

void tryInput(std::string_view input) {
  constexpr auto expressions = std::to_array<std::string_view>({
      "regexp_replace(a, b, '<\\1\\&>', 'g'), regexp_split_to_array(a, b)",
      "a SIMILAR TO b, a SIMILAR TO b ESCAPE '#'",
      "a LIKE b, a ILIKE b ESCAPE '#'",
      "to_char(a::numeric, b)",
      "to_number(a, b)",
      "to_char(a::interval, b)",
      "a::timestamp AT TIME ZONE b",
      "json_value(a::json, b), json_modify(a::json, b, '1')",
      "a::jsonb @> b::jsonb, a::jsonb < b::jsonb, a::jsonb || b::jsonb",
      "a::jsonb #- b::text[], jsonb_pretty(a::jsonb)",
      "format(a, b, 1, NULL)",
      "decode(a, 'escape'), decode(b, 'base64')",
      "a::regclass, b::regtype",
  });
  static Connection& connection =
      *new Connection(DriverManager::getConnection("bennu::memory:;Threads=1;MemoryLimit=64MB;"
                                                   "AutoCommit=true;Dialect=postgres"));
  if (input.empty()) return;
  const std::string items(expressions.at(static_cast<std::uint8_t>(input[0]) % expressions.size()));
  const std::pair<std::string, std::string> texts =
      absl::StrSplit(input.substr(1), absl::MaxSplits('\n', 1));
  PreparedStatement query = connection.prepareStatement(
      "SELECT " + items + " FROM (SELECT $1::text a, $2::text b) texts");
  query.set(1, texts.first);
  query.set(2, texts.second);
  query.executeQuery().next();
}

}  // namespace bennu::test
