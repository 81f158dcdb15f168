#include "sql/binder/hints.h"

#include <algorithm>
#include <array>
#include <utility>

namespace bennu {

ScanHints scanHintsFor(std::span<const ast::Hint> hints, std::string_view tableName) {
  constexpr auto switches = std::to_array<std::pair<std::string_view, bool ScanHints::*>>({
      {"NO_INDEX", &ScanHints::noIndex},
      {"USE_INDEX_OVER_DATA_TABLE", &ScanHints::prefersIndex},
      {"SKIP_SCAN", &ScanHints::skipScan},
      {"RANGE_SCAN", &ScanHints::rangeScan},
      {"FORWARD_SCAN", &ScanHints::forwardScan},
      {"SERIAL", &ScanHints::serial},
      {"NO_CACHE", &ScanHints::noCache},
      {"NO_COLUMNAR", &ScanHints::noColumnar},
  });
  ScanHints scan;
  for (const ast::Hint& hint : hints) {
    for (const auto& [name, flag] : switches) {
      if (hint.name == name) scan.*flag = true;
    }
    if (hint.name == "INDEX" && !hint.arguments.empty() && hint.arguments.front() == tableName) {
      scan.indexes.insert(scan.indexes.end(), hint.arguments.begin() + 1, hint.arguments.end());
    }
  }
  return scan;
}

bool hasHint(std::span<const ast::Hint> hints, std::string_view name) {
  return std::ranges::count(hints, name, &ast::Hint::name) > 0;
}

}  // namespace bennu
