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

constexpr std::size_t maxInlinedRelations = 200;

// Returns a query with the same columns, which reads them from the whole output of `node`.
BoundQuery readFrom(BoundQuery query, const logical::NodePtr& node) {
  query.root = node;
  query.slots = logical::idsOf(node->output);
  std::ranges::fill(query.fixedValues, nullptr);
  return query;
}

std::vector<Slot> freshSlotsFor(BindContext& context, const BoundQuery& query) {
  return logical::freshSlots(context.ids,
                             logical::slotsOf(logical::Columns{query.root, query.slots}));
}

bool isLastUnionRecursive(const CommonTableName& name) {
  const ast::Query& query = *name.definition->query;
  return name.mayRecur && !query.operators.empty() &&
         query.operators.back().kind == ast::SetOperator::Kind::Union;
}

// Binds a CTE whose last UNION operand may refer to the CTE itself. Returns nothing if it does not.
std::optional<BoundQuery> bindRecursion(BindContext& context, CommonTableName& name,
                                        OuterScopes outerScopes) {
  const ast::Query& query = *name.definition->query;
  const ast::SetOperator& last = query.operators.back();
  std::deque<CommonTableName> innerNames;
  outerScopes = defineCommonTables(query, outerScopes, innerNames);
  BoundQuery anchor =
      bindSetOperation(context, std::span(query.operands).first(query.operators.size()),
                       query.operators, outerScopes);
  renameColumns(context, anchor, name.definition->columns);

  // If the step needs wider types than the anchor has, it must be bound again with those types.
  const std::uint32_t id = context.ids.newSubtreeId();
  const absl::Cleanup forget = [&] { name.workTable.reset(); };
  while (true) {
    name.workTable =
        readFrom(anchor, makeNode(logical::WorkTableScan{id, freshSlotsFor(context, anchor)}));
    for (ResultColumn& column : name.workTable->columns) column.isNullable = true;
    std::array parts{anchor, bindQuery(context, query.operands.back(), outerScopes)};
    if (!parts[1].root->outerRecursions.contains(id)) return std::nullopt;
    if (query.hasOrderOrLimit())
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
  OuterScopes outerScopes = name.outerScopes;
  if (name.mayRecur) outerScopes.commonTables = &name;

  std::optional<BoundQuery> query;
  if (isLastUnionRecursive(name)) query = bindRecursion(context, name, outerScopes);
  if (!query) query = bindQuery(context, *name.definition->query, outerScopes);
  renameColumns(context, *query, name.definition->columns);
  return *query;
}

bool isPlainRead(const logical::Node& node) {
  if (const auto* project = node.as<logical::Project>()) return isPlainRead(*project->input);
  if (const auto* filter = node.as<logical::Filter>()) return isPlainRead(*filter->input);
  return node.depth == 1;
}

// A plain read of a table is as cheap to run again as its result is to read.
bool mayPayToShare(const logical::Node& query) {
  return query.outerSlots.empty() && query.outerRecursions.empty() && !isPlainRead(query);
}

// Returns a reference that the optimizer may either inline or share with the others.
BoundQuery withChoice(BindContext& context, CommonTableName& name, const BoundQuery& query,
                      std::size_t firstInitPlan) {
  const logical::Columns columns{query.root, query.slots};
  if (!name.sharable) name.sharable = logical::materialize(context.ids, columns);
  BoundQuery reference =
      readFrom(query, makeNode(logical::MaterializedScan{
                          name.sharable, freshSlotsFor(context, query),
                          logical::InlineQuery{columns, firstInitPlan, context.initPlans.size()}}));
  for (std::size_t i = 0; i < query.fixedValues.size(); ++i) {
    if (query.fixedValues[i] && query.fixedValues[i]->as<expr::Constant>())
      reference.fixedValues[i] = query.fixedValues[i];
  }
  return reference;
}

}  // namespace

OuterScopes defineCommonTables(const ast::Query& query, OuterScopes outerScopes,
                               std::deque<CommonTableName>& names) {
  std::set<std::string_view> defined;
  for (const ast::CommonTable& table : query.with) {
    if (!defined.insert(table.name.text).second) {
      failAt(table.name.position, ErrorCode::AmbiguousTable, "WITH defines {} twice.",
             quoteIfNeeded(table.name.text));
    }
    names.push_back({&table, outerScopes, query.isRecursive});
    outerScopes.commonTables = &names.back();
  }
  return outerScopes;
}

std::optional<BoundQuery> bindCommonTable(BindContext& context, const ast::Name& name,
                                          OuterScopes outerScopes) {
  CommonTableName* found = outerScopes.commonTables;
  while (found && found->definition->name.text != name.text)
    found = found->outerScopes.commonTables;
  if (!found) return std::nullopt;

  if (found->workTable) {
    const std::uint32_t id = found->workTable->root->as<logical::WorkTableScan>()->id;
    return readFrom(*found->workTable, makeNode(logical::WorkTableScan{
                                           id, freshSlotsFor(context, *found->workTable)}));
  }
  if (found->isBeingBound) {
    failAt(name.position, ErrorCode::NotSupported, "{} can name itself only after its last UNION.",
           quoteIfNeeded(name.text));
  }
  if (!found->shared) {
    const std::size_t firstInitPlan = context.initPlans.size();
    const BoundQuery query = bindDefinition(context, *found);
    if (!query.root->isVolatile && context.relationCount <= maxInlinedRelations)
      return mayPayToShare(*query.root) ? withChoice(context, *found, query, firstInitPlan) : query;
    found->shared = readFrom(
        query, logical::scanMaterialized(
                   context.ids, logical::materialize(context.ids, {query.root, query.slots})));
  }
  return readFrom(*found->shared,
                  logical::scanMaterialized(
                      context.ids, found->shared->root->as<logical::MaterializedScan>()->rows));
}

}  // namespace bennu
