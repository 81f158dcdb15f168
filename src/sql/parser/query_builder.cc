// Builds queries, with their FROM clauses and windows.
#include "base/common/limits.h"
#include "base/common/stack_guard.h"
#include "sql/parser/ast_builder.h"
#include "sql/parser/labels.h"
#include "sql/parser/literals.h"

namespace bennu::parsing {
namespace {

ast::GroupKey groupKeyOf(ast::Expression expression, bool mayHaveSets) {
  using Kind = ast::GroupKey::Kind;
  ast::GroupKey key{.position = expression.position};
  const auto* call = expression.as<ast::Call>();
  const bool isPlain = mayHaveSets && call && !call->isDistinct && !call->isOrdered &&
                       !call->hasFilter && !call->window && !expression.arguments.empty();
  if (isPlain && call->name == "ROLLUP") key.kind = Kind::Rollup;
  if (isPlain && call->name == "CUBE") key.kind = Kind::Cube;
  if (expression.as<ast::Row>()) key.kind = Kind::List;
  if (key.kind == Kind::Expression) {
    key.expression = std::move(expression);
    return key;
  }
  for (ast::Expression& part : expression.arguments)
    key.parts.push_back(groupKeyOf(std::move(part), /*mayHaveSets=*/false));
  return key;
}

}  // namespace

ast::Query AstBuilder::build(Rule::QueryContext* rule) {
  checkStackDepth();
  ast::Query query = buildBody(rule);
  addWith(rule->with(), query);
  query.orderBy = buildOrEmpty(rule->orderBy());
  query.locking = buildIfPresent(rule->locking());
  const std::vector<Rule::LimitContext*> limits = rule->limit();
  if (limits.size() + (rule->fetch() ? 1 : 0) > 1) {
    failAt(positionOf(rule->fetch() ? rule->fetch()->start : rule->lateLimit->start),
           ErrorCode::Syntax, "Syntax error: the query already has a LIMIT.");
  }
  if (!limits.empty()) query.limit = build(limits.front());
  if (auto* fetch = rule->fetch())
    query.limit = fetch->value() ? build(fetch->value()) : makeInteger(1, positionOf(fetch->start));
  if (auto* offset = rule->offset(); offset && offset->value()) {
    query.offset = build(offset->value());
  } else if (offset) {
    query.keyOffset = {build(offset->expressionList(0)), build(offset->expressionList(1)),
                       positionOf(offset->start)};
  }
  return query;
}

void AstBuilder::addWith(Rule::WithContext* rule, ast::Query& query) {
  if (!rule) return;
  std::vector<ast::CommonTable> tables = buildAll(rule->commonTable());
  query.with.insert(query.with.begin(), tables.begin(), tables.end());
  query.isRecursive |= rule->RECURSIVE() != nullptr;
}

ast::QueryPtr AstBuilder::buildShared(Rule::QueryContext* rule) {
  return std::make_shared<const ast::Query>(build(rule));
}

ast::Query AstBuilder::buildBody(Rule::QueryContext* rule) {
  const std::vector<Rule::QueryTermContext*> terms = rule->queryTerm();
  if (terms.size() == 1 && !terms[0]->query()) return build(terms[0]);
  return {.operands = buildAll(terms), .operators = buildAll(rule->setOperator())};
}

ast::Query AstBuilder::build(Rule::QueryTermContext* rule) {
  if (rule->select()) return build(rule->select());
  if (rule->query()) return build(rule->query());
  return {.rows = buildAll(rule->valuesRow())};
}

ast::CommonTable AstBuilder::build(Rule::CommonTableContext* rule) {
  // The hint changes no result, and the optimizer makes the choice itself.
  if (rule->NAME() && nameOf(rule->NAME()->getSymbol()).text != "MATERIALIZED")
    failAt(positionOf(rule->NAME()->getSymbol()), ErrorCode::Syntax,
           "Syntax error: expected MATERIALIZED, or a query in brackets.");
  return {build(rule->name()), buildOrEmpty(rule->nameList()), buildShared(rule->query())};
}

ast::SetOperator AstBuilder::build(Rule::SetOperatorContext* rule) {
  using enum ast::SetOperator::Kind;
  const ast::SetOperator::Kind other = rule->EXCEPT() ? Except : Intersect;
  return {rule->UNION() ? Union : other, rule->ALL() != nullptr, positionOf(rule->start)};
}

ast::Source AstBuilder::build(Rule::SourceListContext* rule) {
  std::vector<ast::Source> sources = buildAll(rule->joinChain());
  if (sources.size() == 1) return std::move(sources.front());
  std::vector<ast::Join> crossJoins(sources.size() - 1);
  return {ast::JoinChain{std::move(sources), std::move(crossJoins)}};
}

ast::Source AstBuilder::build(Rule::JoinChainContext* rule) {
  ast::JoinChain chain;
  chain.sources.push_back(build(rule->source()));
  for (Rule::JoinContext* join : rule->join()) {
    chain.sources.push_back(build(join->source()));
    chain.joins.push_back(build(join));
  }
  if (chain.joins.empty()) return std::move(chain.sources.front());
  return {std::move(chain)};
}

ast::Source AstBuilder::build(Rule::SourceContext* rule) {
  if (rule->sourceList()) return build(rule->sourceList());
  if (Rule::FilePathContext* files = rule->filePath()) {
    return {ast::FileSource{unquoteString(files->start->getText(), tokens_.syntax()),
                            buildAll(files->copyOption()), tokens_.textOf(files),
                            buildIfPresent(rule->alias()), positionOf(rule->start)}};
  }
  if (rule->tableName() && rule->OPEN(0)) {
    return {ast::FunctionSource{
        makeNode(callNamed(rule->tableName()), buildOrEmpty(rule->expressionList()),
                 positionOf(rule->tableName()->start)),
        buildIfPresent(rule->alias()), buildOrEmpty(rule->nameList()),
        rule->ORDINALITY() != nullptr}};
  }
  if (rule->tableName()) {
    const ast::Query all{.items = {{.position = positionOf(rule->start)}},
                         .from = ast::Source{ast::NamedSource{{build(rule->tableName())}}}};
    return {ast::DerivedTable{std::make_shared<const ast::Query>(all), build(rule->alias()),
                              build(rule->nameList())}};
  }
  if (!rule->query())
    return {ast::NamedSource{build(rule->tableReference()), buildIfPresent(rule->expression()),
                             buildAll(rule->dynamicColumn())}};
  return {ast::DerivedTable{buildShared(rule->query()), buildIfPresent(rule->alias()),
                            buildOrEmpty(rule->nameList()), rule->LATERAL() != nullptr}};
}

ast::DynamicColumn AstBuilder::build(Rule::DynamicColumnContext* rule) {
  return {build(rule->columnName()), build(rule->type())};
}

ast::Join AstBuilder::build(Rule::JoinContext* rule) {
  ast::Join join{.on = buildIfPresent(rule->expression()),
                 .usingColumns = buildOrEmpty(rule->nameList()),
                 .isNatural = rule->NATURAL() != nullptr,
                 .isAsOf = rule->ASOF() != nullptr,
                 .position = positionOf(rule->start)};
  if (rule->LEFT()) join.kind = ast::Join::Kind::Left;
  if (rule->RIGHT()) join.kind = ast::Join::Kind::Right;
  if (rule->FULL()) join.kind = ast::Join::Kind::Full;

  const bool hasCondition = rule->ON() || rule->USING();
  if (hasCondition == (rule->CROSS() || join.isNatural)) {
    failAt(join.position, ErrorCode::Syntax,
           "Syntax error: a join takes ON or USING, unless it is CROSS or NATURAL.");
  }
  return join;
}

ast::Window AstBuilder::build(Rule::WindowContext* rule) {
  ast::Window window = rule->name() ? buildNamedWindow(rule->name()) : ast::Window();
  if (rule->PARTITION()) window.partitionBy = build(rule->expressionList());
  if (rule->orderBy()) window.orderBy = build(rule->orderBy());
  if (auto* frame = rule->frame()) {
    window.frame = {frame->RANGE() != nullptr, build(frame->frameEdge(0)),
                    buildOrEmpty(frame->frameEdge(1))};
  }
  return window;
}

// Builds the named window from the WINDOW clause of the nearest enclosing query. A window
// definition can refer only to an earlier one.
ast::Window AstBuilder::buildNamedWindow(Rule::NameContext* name) {
  const ast::Name wanted = build(name);
  Rule::SelectContext* select = nullptr;
  const Rule::NamedWindowContext* user = nullptr;
  for (auto* around = name->parent; around && !select; around = around->parent) {
    if (!user) user = dynamic_cast<Rule::NamedWindowContext*>(around);
    auto* query = dynamic_cast<Rule::QueryContext*>(around);
    select = query ? query->queryTerm(0)->select() : dynamic_cast<Rule::SelectContext*>(around);
  }

  const auto windows = select ? select->namedWindow() : std::vector<Rule::NamedWindowContext*>();
  const bool isInExpression = user && name->parent->parent != user;
  for (std::size_t i = 0; i < windows.size() && windows[i] != user && !isInExpression; ++i) {
    if (std::cmp_less(i, limits::queryNesting) && build(windows[i]->name()).text == wanted.text)
      return build(windows[i]->window());
  }
  failAt(wanted.position, ErrorCode::Syntax, "Syntax error: no window {} is defined here.",
         wanted.text);
}

ast::FrameBound AstBuilder::build(Rule::FrameEdgeContext* rule) {
  if (rule->CURRENT()) return {};
  if (rule->UNBOUNDED())
    return {rule->PRECEDING() ? FrameEdge::PartitionStart : FrameEdge::PartitionEnd};
  return {rule->PRECEDING() ? FrameEdge::Preceding : FrameEdge::Following, build(rule->value())};
}

ast::Query AstBuilder::build(Rule::SelectContext* rule) {
  const Position at = positionOf(rule->start);
  if (!rule->selectList() && !isPostgres())
    failAt(positionOf(rule->FROM()->getSymbol()), ErrorCode::Syntax,
           "Syntax error at \"FROM\": expected an expression or '*'.");
  const ast::SelectItem nothing{
      .expression = makeLiteral({}, at), .alias = "?COLUMN?", .position = at};
  ast::Query query{.hints = tokens_.hintsAfter(rule->start),
                   .isDistinct = rule->DISTINCT() && !rule->ON(),
                   .items = rule->selectList() ? buildAll(rule->selectList()->selectItem())
                                               : std::vector{nothing},
                   .from = buildIfPresent(rule->sourceList()),
                   .where = buildIfPresent(rule->where()),
                   .groupBy = buildGroupKeys(rule->groupKeys()),
                   .having = buildIfPresent(rule->having)};
  if (!rule->distinctOn) return query;
  for (Rule::ExpressionContext* key : rule->distinctOn->expression())
    query.distinctOn.push_back({build(key), false, isPostgres(), tokens_.textOf(key)});
  return query;
}

ast::SelectItem AstBuilder::build(Rule::SelectItemContext* rule) {
  ast::SelectItem item{.expression = buildIfPresent(rule->expression()),
                       .alias = buildIfPresent(rule->alias()),
                       .position = positionOf(rule->start)};
  if (rule->ASOF()) item.alias = "ASOF";
  if (rule->expression()) item.text = tokens_.textOf(rule->expression());
  if (rule->label) item.alias = nameOf(rule->label->start).text;
  if (isPostgres() && !item.alias && item.expression && !item.expression->as<ast::ColumnName>())
    item.alias = postgresLabelOf(*item.expression);
  item.starQualifiers = buildQualifiers(rule->name());
  return item;
}

std::vector<ast::SelectItem> AstBuilder::build(Rule::ReturningContext* rule) {
  return buildAll(rule->selectList()->selectItem());
}

ast::TableReference AstBuilder::build(Rule::TableReferenceContext* rule) {
  return {build(rule->tableName()), buildIfPresent(rule->alias())};
}

ast::Expression AstBuilder::build(Rule::WhereContext* rule) { return build(rule->expression()); }

std::vector<ast::GroupKey> AstBuilder::buildGroupKeys(Rule::GroupKeysContext* rule) {
  using Kind = ast::GroupKey::Kind;
  std::vector<ast::GroupKey> keys;
  if (!rule) return keys;
  for (Rule::GroupKeyContext* key : rule->groupKey()) {
    if (key->expression()) {
      keys.push_back(groupKeyOf(build(key->expression()), /*mayHaveSets=*/true));
      keys.back().text = tokens_.textOf(key);
    } else {
      keys.push_back({.kind = key->SETS() ? Kind::Sets : Kind::List,
                      .position = positionOf(key->getStart()),
                      .parts = buildGroupKeys(key->groupKeys())});
    }
  }
  return keys;
}

ast::SortKey AstBuilder::build(Rule::SortKeyContext* rule) {
  // PostgreSQL sorts NULL as the greatest value. Phoenix puts it first in both directions.
  const bool nullsLast = rule->NULLS() ? rule->LAST() != nullptr : isPostgres() && !rule->DESC();
  return {build(rule->expression()), rule->DESC() != nullptr, nullsLast,
          tokens_.textOf(rule->expression())};
}

std::vector<ast::SortKey> AstBuilder::build(Rule::OrderByContext* rule) {
  return buildAll(rule->sortKey());
}

ast::Expression AstBuilder::build(Rule::LimitContext* rule) {
  return rule->ALL() ? makeLiteral({}, positionOf(rule->stop)) : build(rule->value());
}

ast::Locking AstBuilder::build(Rule::LockingContext* rule) {
  hasLocking_ = true;
  const LockWait otherwise = rule->NOWAIT() ? LockWait::Fail : LockWait::Wait;
  return {rule->SHARE() ? LockMode::Shared : LockMode::Exclusive,
          rule->LOCKED() ? LockWait::Skip : otherwise, buildAll(rule->name()),
          positionOf(rule->start), rule->UPDATE() && !rule->KEY()};
}

}  // namespace bennu::parsing
