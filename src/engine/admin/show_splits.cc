#include "engine/admin/show_splits.h"

#include <algorithm>
#include <map>

#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "sql/binder/name_resolution.h"
#include "sql/parser/parser.h"
#include "storage/codec/row_key.h"

namespace bennu {
namespace {

// The SQL predicates for the rows below a key, and for all other rows. NULL sorts below every
// value.
struct Cut {
  std::string below;
  std::string rest;
};

// One column of a split key, with its value as a SQL literal.
struct Bound {
  std::string column;
  std::string literal;
  bool isNullable = false;
};

Cut cutAt(std::span<const Bound> bounds) {
  const auto& [column, literal, isNullable] = bounds.front();
  Cut cut{fmt::format("{} < {}", column, literal),
          fmt::format("{} {} {}", column, bounds.size() > 1 ? ">" : ">=", literal)};
  if (isNullable) cut.below += fmt::format(" OR {} IS NULL", column);
  if (bounds.size() == 1) return cut;
  const Cut later = cutAt(bounds.subspan(1));
  cut.below += fmt::format(" OR {} = {} AND ({})", column, literal, later.below);
  cut.rest += fmt::format(" OR {} = {} AND ({})", column, literal, later.rest);
  return cut;
}

// Adds a cut at `storedKey` to `cuts`, which is ordered by the ascending encoding of the key. The
// cut uses the leading key columns, and stops at the first whose value has no exact SQL literal
// that every client reads alike.
void addCut(const Table& table, std::string_view storedKey, std::map<std::string, Cut>& cuts) {
  std::string_view key = storedKey.substr(keyPrefixSize(table.layout));
  const std::vector<const Column*> visible = table.visibleColumns();
  std::string ascending;
  std::vector<Bound> bounds;
  for (const KeyPart& part : table.layout.key) {
    const auto column = std::ranges::find(visible, part.column, &Column::id);
    const Value value = readKeyPart(key, part);
    if (column == visible.end() || value.isNull() || part.type.isFloating() || part.type.isArray())
      break;
    const std::string literal = sqlLiteral(value, part.type);
    if (std::ranges::any_of(literal, [](unsigned char byte) { return byte == '\\' || byte < ' '; }))
      break;
    appendKeyPart(ascending, {.type = part.type, .isNullable = true}, value);
    bounds.push_back({formatName((*column)->name), literal, part.isNullable});
  }
  if (!bounds.empty()) cuts.emplace(ascending, cutAt(bounds));
}

std::size_t maxPartsOf(const CommandContext& context, const ast::Show& show) {
  constexpr std::int64_t maxParts = 10'000;
  constexpr std::size_t usualParts = 16;
  if (!show.limit) return usualParts;
  const Value limit =
      context.evaluateNow(*show.limit, "LIMIT", {.name = "LIMIT", .type = TypeId::BigInt});
  if (limit.isNull() || limit.as<std::int64_t>() < 1)
    failAt(show.limit->position, ErrorCode::BadProperty, "SHOW SPLITS takes a LIMIT of 1 or more.");
  return std::min(limit.as<std::int64_t>(), maxParts);
}

}  // namespace

NamedRows emptySplitList() { return NamedRows({NamedRows::Column{"PREDICATE"}}); }

NamedRows listSplits(const CommandContext& context, const ast::Show& show) {
  context.requireNoTenant(show.table->name.position, "list splits");
  const CatalogVersionPtr version = context.session.transaction().version();
  const TablePtr table = resolveUserTable(context.bindContext(version->catalog), *show.table);
  const auto guideposts = version->store(table->layout).guideposts();
  std::map<std::string, Cut> cuts;
  for (std::size_t i = 0; i < guideposts->size(); ++i) addCut(*table, guideposts->key(i), cuts);

  const std::size_t parts = std::min(maxPartsOf(context, show), cuts.size() + 1);
  NamedRows rows = emptySplitList();
  std::string start = "1 = 1";
  auto cut = cuts.begin();
  for (std::size_t part = 1, place = 0; part < parts; ++part) {
    for (; place + 1 < part * (cuts.size() + 1) / parts; ++place) ++cut;
    rows.add(
        {{"PREDICATE", Value(part == 1 ? '(' + cut->second.below + ')'
                                       : fmt::format("{} AND ({})", start, cut->second.below))}});
    start = '(' + cut->second.rest + ')';
  }
  rows.add({{"PREDICATE", Value(start)}});
  return rows;
}

}  // namespace bennu
