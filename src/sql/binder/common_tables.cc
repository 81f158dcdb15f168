#include "sql/binder/common_tables.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "sql/binder/query_binder.h"
#include "sql/binder/set_operations.h"
#include "sql/binder/source_binder.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using logical::makeNode;

constexpr std::size_t mostRelationsSpeltOut = 200;

// The same columns, read from the whole output of another node.
BoundQuery readFrom(BoundQuery query, const logical::NodePtr& node) {
  query.root = node;
  query.slots = logical::idsOf(node->output);
  std::ranges::fill(query.fixedValues, nullptr);
  return query;
}

std::vector<Slot> freshSlotsFor(BindContext& context, const BoundQuery& query) {
  return logical::freshSlots(context, logical::slotsOf(logical::Columns{query.root, query.slots}));
}

bool isLastUnionRecursive(const CommonTableName& name) {
  const ast::Query& query = *name.definition->query;
  return name.mayRecur && !query.operators.empty() &&
         query.operators.back().kind == ast::SetOperator::Kind::Union;
}

// The last operand may name the table. Nothing if it does not.
std::optional<BoundQuery> bindRecursion(BindContext& context, CommonTableName& name,
                                        Surroundings surroundings) {
  const ast::Query& query = *name.definition->query;
  const ast::SetOperator& last = query.operators.back();
  std::deque<CommonTableName> innerNames;
  surroundings = defineCommonTables(query, surroundings, innerNames);
  BoundQuery anchor =
      bindSetOperation(context, std::span(query.operands).first(query.operators.size()),
                       query.operators, surroundings);
  renameColumns(anchor, name.definition->columns);

  // A step that needs wider types than the anchor's must be bound again, with those.
  const std::uint32_t id = context.idCount++;
  const absl::Cleanup forget = [&] { name.latest.reset(); };
  while (true) {
    name.latest =
        readFrom(anchor, makeNode(logical::LatestRows{id, freshSlotsFor(context, anchor)}));
    for (ResultColumn& column : name.latest->columns) column.isNullable = true;
    std::array parts{anchor, bindQuery(context, query.operands.back(), surroundings)};
    if (!parts[1].root->outerRecursions.contains(id)) return std::nullopt;
    if (query.isSortedOrCut())
      failAt(last.position, ErrorCode::NotSupported,
             "A recursive query takes no ORDER BY or LIMIT. Put them where it is read.");

    unifyColumns(context, parts, last.position);
    const bool isSettled = std::ranges::equal(anchor.columns, parts[0].columns, {},
                                              &ResultColumn::type, &ResultColumn::type);
    anchor = parts[0];
    if (!isSettled) continue;
    return readFrom(anchor, makeNode(logical::Recursive{id,
                                                        freshSlotsFor(context, anchor),
                                                        {anchor.root, anchor.slots},
                                                        {parts[1].root, parts[1].slots},
                                                        !last.isAll}));
  }
}

BoundQuery bindDefinition(BindContext& context, CommonTableName& name) {
  name.isBeingBound = true;
  const absl::Cleanup finish = [&] { name.isBeingBound = false; };
  Surroundings surroundings = name.surroundings;
  if (name.mayRecur) surroundings.commonTables = &name;

  std::optional<BoundQuery> query;
  if (isLastUnionRecursive(name)) query = bindRecursion(context, name, surroundings);
  if (!query) query = bindQuery(context, *name.definition->query, surroundings);
  renameColumns(*query, name.definition->columns);
  return *query;
}

}  // namespace

Surroundings defineCommonTables(const ast::Query& query, Surroundings surroundings,
                                std::deque<CommonTableName>& names) {
  std::set<std::string_view> defined;
  for (const ast::CommonTable& table : query.with) {
    if (!defined.insert(table.name.text).second) {
      failAt(table.name.position, ErrorCode::AmbiguousTable, "WITH defines {} twice.",
             quoteIfNeeded(table.name.text));
    }
    names.push_back({&table, surroundings, query.isRecursive});
    surroundings.commonTables = &names.back();
  }
  return surroundings;
}

std::optional<BoundQuery> bindCommonTable(BindContext& context, const ast::Name& name,
                                          Surroundings surroundings) {
  CommonTableName* found = surroundings.commonTables;
  while (found && found->definition->name.text != name.text)
    found = found->surroundings.commonTables;
  if (!found) return std::nullopt;

  if (found->latest) {
    const std::uint32_t id = found->latest->root->as<logical::LatestRows>()->id;
    return readFrom(*found->latest,
                    makeNode(logical::LatestRows{id, freshSlotsFor(context, *found->latest)}));
  }
  if (found->isBeingBound) {
    failAt(name.position, ErrorCode::NotSupported, "{} can name itself only after its last UNION.",
           quoteIfNeeded(name.text));
  }
  if (!found->shared) {
    BoundQuery query = bindDefinition(context, *found);
    if (!query.root->isRandom && context.relationCount <= mostRelationsSpeltOut) return query;
    found->shared = readFrom(
        query, logical::readShared(context, logical::share(context, {query.root, query.slots})));
  }
  return readFrom(
      *found->shared,
      logical::readShared(context, found->shared->root->as<logical::SharedRead>()->rows));
}

}  // namespace bennu
