#include "sql/binder/source_binder.h"

#include <algorithm>
#include <filesystem>

#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/operator_names.h"
#include "sql/binder/asof_join.h"
#include "sql/binder/catalog_sources.h"
#include "sql/binder/common_tables.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/hints.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/name_uses.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/set_functions.h"
#include "sql/binder/subquery_joins.h"
#include "sql/binder/view_context.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using logical::makeNode;
using logical::NodePtr;
using Kind = ast::Join::Kind;

bool hasLateral(const ast::Source& source) {
  if (const auto* chain = std::get_if<ast::JoinChain>(&source.kind))
    return std::ranges::any_of(chain->sources, hasLateral);
  if (const auto* function = std::get_if<ast::FunctionSource>(&source.kind))
    return findColumnName(function->call, Dialect::Phoenix) || function->call.holdsSubquery();
  const auto* derived = std::get_if<ast::DerivedTable>(&source.kind);
  return derived && derived->isLateral;
}

class SourceBinder {
 public:
  SourceBinder(BindContext& context, std::span<const ast::Hint> hints, OuterScopes outerScopes)
      : context_(context), hints_(hints), outerScopes_(outerScopes), lateralScopes_(outerScopes) {}

  [[nodiscard]] BoundSource bind(const ast::Source& source) const {
    return std::visit([&](const auto& kind) { return this->bindKind(kind); }, source.kind);
  }

 private:
  [[nodiscard]] BoundSource bindKind(const ast::NamedSource& source) const {
    const auto& [name, alias] = source.table;
    if (++context_.relationCount > limits::relations) {
      failAt(name.name.position, ErrorCode::LimitExceeded,
             "The statement reads more than {} tables.", limits::relations);
    }
    std::optional<BoundQuery> query =
        name.schema ? std::nullopt : bindCommonTable(context_, name.name, outerScopes_);
    QualifiedName called{"", alias.value_or(name.name.text)};
    if (!query) {
      if (const RowSupplierPtr supplier = findSupplier(name))
        return bindSupplier(supplier, std::move(called));
      if (isCatalogSource(context_, name))
        return bindCatalogSource(context_, source.table, outerScopes_);
      const Relation relation = resolveRelation(context_, name, privileges::select);
      if (isResolvable(relation)) return bindTable(relation, source);
      query = bindView(context_, *relation.table);
      if (!alias) called = relation.name.name;
    }
    if (source.samplePercent || !source.dynamicColumns.empty())
      failAt(name.name.position, ErrorCode::NotSupported,
             "TABLESAMPLE and dynamic columns need a table.");
    return asSource(*query, std::move(called), outerScopes_);
  }

  // A view is bound in any session, and so sees none of their registered names. Nor do they hide a
  // table.
  [[nodiscard]] RowSupplierPtr findSupplier(const ast::TableName& name) const {
    if (context_.messages && context_.checksPrivileges && !name.schema &&
        name.name.text == context_.messages->name)
      return context_.messages;
    RowSupplierPtr supplier = !name.schema && context_.session && context_.checksPrivileges
                                  ? context_.session->findSupplier(name.name.text)
                                  : nullptr;
    return supplier && !findRelation(context_.catalog, {context_.owner, context_.qualify(name)})
               ? supplier
               : nullptr;
  }

  [[nodiscard]] BoundSource bindKind(const ast::FileSource& source) const try {
    if (!context_.session || !context_.checksPrivileges)
      fail(ErrorCode::NotSupported,
           "A view cannot read a file. Use CREATE EXTERNAL TABLE, or CREATE TABLE ... AS.");
    const RowSupplierPtr files = context_.session->openFiles(source);
    return bindSupplier(files, {"", source.alias.value_or(text::toUpper(
                                        std::filesystem::path(source.path).stem().string()))});
  } catch (const SQLException& error) {
    throw withPosition(error, source.position);
  }

  [[nodiscard]] BoundSource bindSupplier(const RowSupplierPtr& supplier,
                                         QualifiedName called) const {
    context_.holdsRows = true;
    logical::SuppliedRows rows{.supplier = supplier};
    std::vector<Field> fields;
    for (const Column& column : supplier->columns)
      fields.push_back(
          {column.name, logical::readOf(rows.slots.emplace_back(context_.newSlot(), column.type),
                                        quoteIfNeeded(column.name))});
    return {makeNode(std::move(rows)), Scope(std::move(called), std::move(fields), outerScopes_)};
  }

  [[nodiscard]] BoundSource bindTable(const Relation& relation,
                                      const ast::NamedSource& source) const {
    if (relation.index && relation.index->hasPostings())
      failAt(source.table.name.name.position, ErrorCode::NotSupported,
             "The index {} holds terms and not rows, so it cannot be read as a table.",
             relation.name.name.toSql());
    if (relation.index && !relation.index->isComplete()) {
      failAt(source.table.name.name.position, ErrorCode::BadIndexStateChange,
             "The index {} is {}, so it lacks entries and cannot be read.",
             relation.name.name.toSql(), nameOf(relation.index->state));
    }
    ResolvedTable resolved = resolveTable(context_, relation);
    addDynamicColumns(resolved, source.dynamicColumns);
    chooseChangeImages(context_, resolved, hints_);
    const TableScope table(context_, std::move(resolved), source.table.alias);
    NodePtr rows = table.rows(context_, scanHintsFor(hints_, table.name()));
    if (source.samplePercent)
      rows = logical::filtered(rows, {bindSample(table, *source.samplePercent)});
    return {rows, Scope(table, outerScopes_)};
  }

  [[nodiscard]] ExprPtr bindSample(const TableScope& table, const ast::Expression& written) const {
    const Typing typing(context_, written.position);
    const ExprPtr percent =
        typing.assign(bindRowless(context_, written, ErrorCode::ValueNotConstant, "TABLESAMPLE"),
                      {.name = "TABLESAMPLE", .type = TypeId::Double});
    const auto* constant = percent->as<expr::Constant>();
    if (constant && (constant->value.isNull() || constant->value.as<double>() < 0 ||
                     constant->value.as<double>() > 100)) {
      failAt(written.position, ErrorCode::ArgumentOutOfRange,
             "TABLESAMPLE takes a percentage from 0 to 100.");
    }
    std::vector<ExprPtr> key;
    for (const KeyPart& part : table.table().layout.key)
      key.push_back(table.read(table.table().column(part.column)));
    return typing.compare(Comparison::Less, typing.call(operators::samplePosition, std::move(key)),
                          percent);
  }

  [[nodiscard]] BoundSource bindKind(const ast::DerivedTable& derived) const {
    BoundQuery query =
        bindQuery(context_, *derived.query, derived.isLateral ? lateralScopes_ : outerScopes_);
    renameColumns(context_, query, derived.columns);
    return asSource(query, {"", derived.alias.value_or("")}, outerScopes_);
  }

  // Joins each row of `input` to the rows that the function returns for it.
  [[nodiscard]] BoundSource bindKind(const ast::FunctionSource& source,
                                     NodePtr input = logical::oneRow()) const {
    const ast::Expression& call = source.call;
    const std::string& function = call.as<ast::Call>()->name;
    const Scope scope(lateralScopes_);
    std::vector<SubqueryJoin> subqueryJoins;
    const Clause clause{.name = "A function in FROM", .subqueryJoins = &subqueryJoins};
    const ExpressionBinder binder(context_, scope, clause);
    logical::Unnest unnest;
    std::vector<Field> fields;
    if (returnsSet(function)) {
      fields = bindSetFunction(context_, function, binder.bindAll(call.arguments), unnest,
                               call.position);
    } else {
      fields.push_back({"", binder.bind(call)});
    }
    input = joinSubqueries(std::move(input), subqueryJoins);
    if (source.hasOrdinality)
      fields.push_back({"ORDINALITY", unnest.lists.empty()
                                          ? makeConstant(Value(std::int64_t{1}), TypeId::BigInt)
                                          : logical::readOf({unnest.ordinal, TypeId::BigInt})});
    if (!unnest.lists.empty())
      input = makeNode(logical::Unnest{std::move(input), std::move(unnest.lists), unnest.ordinal});

    const std::string name = source.alias.value_or(function);
    BoundQuery query;
    std::vector<Computed> outputs;
    for (const Field& field : fields) {
      query.slots.push_back(outputs.emplace_back(context_.newSlot(), field.value).slot);
      query.columns.push_back(
          {.label = field.name.empty() ? name : field.name, .type = field.value->type});
    }
    query.root = logical::extended(std::move(input), outputs);
    renameColumns(context_, query, source.columns);
    BoundSource bound = asSource(query, {"", name}, outerScopes_);
    // The name of a source that has one column also stands for that column.
    if (fields.size() == 1 && query.columns[0].label != name)
      bound.scope.addHidden({name, bound.scope.expandStar({})[0].value});
    return bound;
  }

  [[nodiscard]] BoundSource bindKind(const ast::JoinChain& chain) const {
    BoundSource joined = bind(chain.sources.front());
    for (std::size_t i = 0; i < chain.joins.size(); ++i)
      addSource(joined, chain.sources[i + 1], chain.joins[i]);
    return joined;
  }

  void addSource(BoundSource& joined, const ast::Source& source, const ast::Join& join) const {
    if (!hasLateral(source)) return addJoin(joined, bind(source), join);
    const Scope visible = joined.scope.within(lateralScopes_);
    const Clause clause{.name = "FROM"};
    SourceBinder binder = *this;
    binder.lateralScopes_ = visible.inside(clause);
    const auto* function = std::get_if<ast::FunctionSource>(&source.kind);
    if (!function || join.kind != Kind::Inner || join.isNatural || join.isAsOf ||
        !join.usingColumns.empty())
      return addJoin(joined, binder.bind(source), join);
    // The function expands each row of the left side in place, which needs no join.
    BoundSource expanded = binder.bindKind(*function, joined.rows);
    joined.scope.add(std::move(expanded.scope));
    joined.rows =
        join.on ? bindWhere(context_, joined.scope, expanded.rows, *join.on, "ON") : expanded.rows;
  }

  static std::vector<ast::Name> sharedNames(const Scope& left, const Scope& right,
                                            const ast::Join& join) {
    if (!join.isNatural) return join.usingColumns;
    std::vector<ast::Name> names;
    for (const Field& field : left.expandStar({})) {
      const ast::Name name{field.name, join.position};
      if (right.has({.name = name})) names.push_back(name);
    }
    return names;
  }

  // Adds the equalities of a USING or NATURAL join to `terms`, and returns the merged column for
  // each pair.
  std::vector<Field> bindUsing(const Scope& left, const Scope& right, const ast::Join& join,
                               std::vector<ExprPtr>& terms) const {
    std::vector<Field> merged;
    const std::vector<ast::Name> names = sharedNames(left, right, join);
    for (const ast::Name& name : names) {
      const std::optional<Field> one = left.find({.name = name});
      const std::optional<Field> other = right.find({.name = name});
      if (!one || !other) {
        failAt(name.position, ErrorCode::ColumnNotFound,
               "The {} side of the join has no column {}.", one ? "right" : "left",
               quoteIfNeeded(name.text));
      }
      if (NameUses* uses = context_.currentNameUses()) uses->addName(name.text, /*level=*/0);
      const Typing typing(context_, name.position);
      const bool isInequality = join.isAsOf && &name == &names.back();
      terms.push_back(typing.compare(isInequality ? Comparison::GreaterOrEqual : Comparison::Equal,
                                     one->value, other->value));
      merged.push_back(join.kind == Kind::Right ? *other : *one);
      if (join.kind == Kind::Full)
        merged.back() = {name.text, typing.coalesce({one->value, other->value})};
    }
    return merged;
  }

  // Only PostgreSQL's dialect can read a whole row, and so needs to know whether there is one.
  void pad(BoundSource& side) const {
    if (context_.isPostgres() && !side.scope.markRowsByKeys()) {
      const Computed isPresent{context_.newSlot(), makeBoolean(true)};
      side.rows = logical::extended(side.rows, {&isPresent, 1});
      side.scope.markRows(logical::readOf({isPresent.slot, TypeId::Boolean}, "The whole row"));
    }
    side.scope.pad();
  }

  void addJoin(BoundSource& joined, BoundSource right, const ast::Join& written) const {
    std::vector<ExprPtr> terms;
    std::vector<Field> merged = bindUsing(joined.scope, right.scope, written, terms);
    if (written.kind == Kind::Right || written.kind == Kind::Full) pad(joined);
    if (written.kind == Kind::Left || written.kind == Kind::Full) pad(right);
    joined.scope.add(std::move(right.scope));
    joined.scope.merge(std::move(merged));

    logical::Join join{
        .left = joined.rows,
        .right = right.rows,
        .condition = makeAnd(terms),
        .isMergeHinted = hasHint(hints_, "USE_SORT_MERGE_JOIN"),
        .pushesRuntimeFilters = !hasHint(hints_, "NO_CHILD_PARENT_JOIN_OPTIMIZATION")};
    if (written.isAsOf) {
      if (written.on)
        terms =
            conjunctsOf(ExpressionBinder(context_, joined.scope, {.name = "The ON of an ASOF join"})
                            .bindCondition(*written.on));
      join.right =
          nearestMatchOf(context_, join.left, join.right, std::move(terms), written.position);
      join.condition = nullptr;
      join.kind = JoinKind::Left;
      joined.rows =
          written.kind == Kind::Inner ? makeInnerJoin(std::move(join)) : makeNode(std::move(join));
      return;
    }
    if (written.kind > Kind::Left && logical::isDependent(join))
      failAt(written.position, ErrorCode::NotSupported,
             "A LATERAL subquery cannot read the left side of a RIGHT or FULL join.");
    if (written.kind == Kind::Inner) {
      joined.rows = makeInnerJoin(std::move(join));
      if (written.on)
        joined.rows = bindWhere(context_, joined.scope, joined.rows, *written.on, "ON");
      return;
    }

    join.kind = written.kind == Kind::Full ? JoinKind::Full : JoinKind::Left;
    if (written.kind == Kind::Right) std::swap(join.left, join.right);
    std::vector<SubqueryJoin> subqueryJoins;
    if (written.on) {
      join.condition =
          ExpressionBinder(context_, joined.scope, {.name = "ON", .subqueryJoins = &subqueryJoins})
              .bindCondition(*written.on);
    }
    joined.rows = makeOuterJoin(std::move(join), subqueryJoins, written.position);
  }

  // A dependent join must keep its left rows, so a filter above it drops those that have no match.
  [[nodiscard]] NodePtr makeInnerJoin(logical::Join join) const {
    if (!logical::isDependent(join)) return makeNode(std::move(join));
    const Computed isPresent{context_.newSlot(), makeBoolean(true)};
    join.kind = JoinKind::Left;
    join.right = logical::extended(join.right, {&isPresent, 1});
    return logical::filtered(
        makeNode(std::move(join)),
        {makeNot(Typing::isNull(logical::readOf({isPresent.slot, TypeId::Boolean}, "MATCH")))});
  }

  // Builds an outer join, with each subquery of ON joined to the side that it reads. If a subquery
  // reads both sides, the filtered right side becomes a correlated subquery of the left side.
  [[nodiscard]] static NodePtr makeOuterJoin(logical::Join join,
                                             std::span<const SubqueryJoin> subqueryJoins,
                                             Position at) {
    const auto reads = [](const SubqueryJoin& subqueryJoin, const NodePtr& side) {
      const std::set<SlotId> slots = logical::slotSetOf(*side);
      return (subqueryJoin.condition && logical::readsAnyOf(*subqueryJoin.condition, slots)) ||
             logical::dependsOn(*subqueryJoin.rows, slots);
    };
    for (; !subqueryJoins.empty(); subqueryJoins = subqueryJoins.subspan(1)) {
      const bool readsRight = reads(subqueryJoins.front(), join.right);
      if (readsRight && reads(subqueryJoins.front(), join.left)) break;
      NodePtr& side = readsRight ? join.right : join.left;
      side = joinSubqueries(side, subqueryJoins.first(1));
    }
    if (subqueryJoins.empty()) return makeNode(std::move(join));

    if (join.kind == JoinKind::Full)
      failAt(at, ErrorCode::NotSupported,
             "A subquery in the ON of a FULL JOIN can read only one side.");
    const NodePtr matches =
        logical::filtered(joinSubqueries(join.right, subqueryJoins), {join.condition});
    return joinSubqueries(join.left, std::array{SubqueryJoin{JoinKind::Left, matches}});
  }

  BindContext& context_;
  std::span<const ast::Hint> hints_;
  OuterScopes outerScopes_;
  OuterScopes lateralScopes_;  // These also have the sources to the left of the one being bound.
};

}  // namespace

BoundSource bindSource(BindContext& context, const ast::Source& source,
                       std::span<const ast::Hint> hints, OuterScopes outerScopes) {
  return SourceBinder(context, hints, outerScopes).bind(source);
}

BoundSource asSource(const BoundQuery& query, QualifiedName name, OuterScopes outerScopes) {
  std::vector<Field> fields;
  for (std::size_t i = 0; i < query.slots.size(); ++i) {
    const ResultColumn& column = query.columns[i];
    fields.push_back(
        {column.label,
         logical::readOf({query.slots[i], column.type.settled()}, quoteIfNeeded(column.label)),
         column.isNullable});
  }
  return {query.root, Scope(std::move(name), std::move(fields), outerScopes)};
}

NodePtr bindWhere(BindContext& context, const Scope& scope, NodePtr input,
                  const ast::Expression& condition, std::string_view clause) {
  std::vector<SubqueryJoin> subqueryJoins;
  std::vector<ExprPtr> terms = conjunctsOf(
      ExpressionBinder(context, scope, {.name = clause, .subqueryJoins = &subqueryJoins})
          .bindFilter(condition));
  if (subqueryJoins.empty()) return logical::filtered(std::move(input), std::move(terms));

  // The predicates without subqueries are applied first, so that the subqueries see fewer rows.
  const auto others = std::ranges::stable_partition(
      terms, [&](const ExprPtr& term) { return !scope.readsOtherSlots(*term); });
  input = joinSubqueries(logical::filtered(std::move(input), {terms.begin(), others.begin()}),
                         subqueryJoins);
  return logical::filtered(std::move(input), {others.begin(), others.end()});
}

void renameColumns(const BindContext& context, BoundQuery& query,
                   std::span<const ast::Name> names) {
  if (names.size() > query.columns.size()) {
    failAt(names[0].position, ErrorCode::ValueCountMismatch, "There are {} names for {} columns.",
           names.size(), query.columns.size());
  }
  if (NameUses* uses = context.currentNameUses()) {
    std::vector<std::string> labels;
    for (const ResultColumn& column : query.columns) labels.push_back(column.label);
    for (std::size_t i = 0; i < names.size(); ++i) uses->addPosition(labels, i);
  }
  for (std::size_t i = 0; i < names.size(); ++i)
    query.columns[i].label = query.columns[i].name = names[i].text;
}

BoundQuery bindView(BindContext& context, const Table& view) {
  context.namedSources.insert(view.id);
  const ViewContext inside(context, view);
  BoundQuery query = bindQuery(context, inside.query());
  std::vector<ast::Name> names;
  for (const std::string& name : view.as<ViewDefinition>().columnNames) names.push_back({name});
  renameColumns(context, query, names);
  return query;
}

}  // namespace bennu
