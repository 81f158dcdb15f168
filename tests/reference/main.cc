// Prints docs/reference/functions.md from the function registry.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <absl/strings/ascii.h>
#include <map>
#include <set>

#include "base/functions/registry.h"
#include "base/functions/window_function.h"
#include "sql/binder/expression_binder.h"
#include "sql/introspection/system_functions.h"

namespace bennu {
namespace {

constexpr std::string_view introduction = R"(# Functions

This page lists the built-in functions, which can be used in any expression:

```sql
SELECT UPPER('bennu'), ROUND(2.567, 1), COALESCE(NULL, 7);
```

A function returns NULL if an argument is NULL, unless its entry says otherwise. An argument is widened
to the type of its parameter: BIGINT accepts any integer, DOUBLE any number, and TIMESTAMP any date.
`T` stands for any type. Positions in text count characters from 1, and dates are in UTC.
`make reference` generates this page from `src/base/functions`. [The SQL reference](sql.md#patterns) describes
the patterns.)";

void printHeading(std::string_view title, std::string_view note) {
  fmt::print("\n## {}\n\n{}| function | arguments | result |\n| --- | --- | --- |\n", title, note);
}

void printScalars(const FunctionRegistry& registry, Dialect origin) {
  // The signatures are grouped by name and summary.
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> entries;
  for (const auto& [name, signatures] : registry.scalars()) {
    for (const ScalarFunction& signature : signatures) {
      if (signature.origin == origin && !signature.info.summary.empty())
        entries[{name, signature.info.summary}].push_back(describeParameters(signature));
    }
  }
  for (const auto& [name, summary] : specialForms()) {
    if (origin == Dialect::Phoenix)
      entries[{std::string(name), std::string(summary)}] = {"(T, ...)"};
  }
  for (const auto& [entry, forms] : entries)
    fmt::println("| `{}` | {} | {} |", entry.first, fmt::join(forms, ", "), entry.second);
}

void printAggregates(const FunctionRegistry& registry) {
  printHeading(
      "Aggregates",
      "Each ignores NULLs, and also takes `DISTINCT`, `FILTER (WHERE ...)` and `OVER`. Over no "
      "rows a count\n"
      "is 0, and the others are NULL. WG stands for `WITHIN GROUP (ORDER BY value [DESC])`.\n\n");
  for (const auto& [name, function] : registry.aggregates()) {
    if (!function.isCallable()) continue;
    const char* first = function.constantArgument == 0 ? "constant" : "value";
    fmt::println("| `{}` | ({}{}){} | {} |", name, first, function.argumentCount > 1 ? ", n" : "",
                 function.isOrdered ? " WG" : "", function.summary);
  }
}

void printSystemFunctions() {
  std::set<std::string> names;
  for (const introspection::SystemFunction& function : introspection::systemFunctions())
    names.insert(absl::AsciiStrToLower(function.name));
  fmt::println(
      "\n## Catalog and session functions\n\nThese take PostgreSQL's arguments, and give its "
      "results.\n\n`{}`",
      fmt::join(names, "`,\n`"));
}

void printWindowFunctions() {
  printHeading(
      "Window functions",
      "These need [`OVER`](queries.md#windows). Rows that tie in its ORDER BY are *peers*.\n\n");
  for (const WindowFunction& function : windowFunctions)
    fmt::println("| `{}` | ({}) | {} |", function.name, function.parameterText, function.summary);
}

}  // namespace
}  // namespace bennu

int main() {
  fmt::println("{}", bennu::introduction);
  bennu::printHeading("Scalar functions", "");
  bennu::printScalars(bennu::FunctionRegistry::builtIn(), bennu::Dialect::Phoenix);
  bennu::printHeading(
      "PostgreSQL's scalar functions",
      "These work in both dialects. If a name is also in the table above, each dialect keeps its "
      "own\nmeaning. In [PostgreSQL's dialect](postgres.md), times are in the session's zone.\n\n");
  bennu::printScalars(bennu::FunctionRegistry::builtIn(), bennu::Dialect::Postgres);
  bennu::printAggregates(bennu::FunctionRegistry::builtIn());
  bennu::printWindowFunctions();
  bennu::printSystemFunctions();
}
