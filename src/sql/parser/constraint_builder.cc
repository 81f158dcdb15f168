// Builds constraints, identity columns, and ALTER TABLE with a list of actions.

#include "base/common/error.h"
#include "sql/parser/ast_builder.h"

namespace bennu::parsing {
namespace {

ReferentialAction actionOf(Rule::ReferenceActionContext* rule) {
  if (rule->RESTRICT()) return ReferentialAction::Restrict;
  if (rule->CASCADE()) return ReferentialAction::Cascade;
  if (rule->NULL_()) return ReferentialAction::SetNull;
  return rule->DEFAULT() ? ReferentialAction::SetDefault : ReferentialAction::NoAction;
}

Deferral deferralOf(const std::vector<Rule::DeferralContext*>& rules) {
  const auto has = [&](auto test) { return std::ranges::any_of(rules, test); };
  const bool isDeferred =
      has([](Rule::DeferralContext* each) { return each->DEFERRED() != nullptr; });
  const bool isDeferrable =
      has([](Rule::DeferralContext* each) { return each->DEFERRABLE() && !each->NOT(); });
  if ((isDeferred || isDeferrable) &&
      has([](Rule::DeferralContext* each) { return each->NOT() != nullptr; }))
    failAt(positionOf(rules.back()->start), ErrorCode::Syntax,
           "Syntax error: the constraint is also NOT DEFERRABLE.");
  if (isDeferred) return Deferral::InitiallyDeferred;
  return isDeferrable ? Deferral::InitiallyImmediate : Deferral::NotDeferrable;
}

}  // namespace

template <typename Context>
ast::Constraint AstBuilder::buildConstraint(Context* rule) {
  ast::Constraint constraint{.name = buildIfPresent(rule->name()),
                             .position = positionOf(rule->start)};
  if (Rule::CheckContext* check = rule->check()) {
    constraint.condition = build(check->expression());
    constraint.conditionText = tokens_.textOf(check->expression());
  } else if (Rule::ReferencesContext* references = rule->references()) {
    constraint.kind = ast::Constraint::Kind::ForeignKey;
    constraint.parent = build(references->tableName());
    constraint.parentColumns = buildOrEmpty(references->nameList());
    constraint.rules = {.deferral = deferralOf(references->deferral()),
                        .matchesFull = references->FULL() != nullptr};
    for (Rule::ReferenceActionContext* action : references->referenceAction())
      (action->DELETE() ? constraint.rules.onDelete : constraint.rules.onUpdate) = actionOf(action);
  } else {
    constraint.kind = ast::Constraint::Kind::Unique;
    if (deferralOf(rule->deferral()) != Deferral::NotDeferrable)
      failAt(constraint.position, ErrorCode::NotSupported,
             "A UNIQUE constraint cannot be deferred. It is checked when each statement ends.");
  }
  return constraint;
}

ast::Constraint AstBuilder::build(Rule::TableConstraintContext* rule) {
  ast::Constraint constraint = buildConstraint(rule);
  constraint.columns = buildOrEmpty(rule->columnList());
  return constraint;
}

void AstBuilder::addColumnConstraint(Rule::ColumnOptionContext* rule,
                                     ast::ColumnDefinition& column) {
  column.constraints.push_back(buildConstraint(rule));
  column.constraints.back().columns = {column.column};
}

ast::Identity AstBuilder::build(Rule::IdentityContext* rule) {
  return {rule->ALWAYS() != nullptr, buildOptions(rule->sequenceOption())};
}

ast::AlterTable AstBuilder::build(Rule::AlterTableContext* rule) {
  ast::AlterTable alter{build(rule->tableName()), rule->ifExists() != nullptr};
  for (Rule::AlterActionContext* action : rule->alterAction())
    alter.actions.push_back(buildAction(action, alter.table));
  return alter;
}

ast::AlterTable::Action AstBuilder::buildAction(Rule::AlterActionContext* rule,
                                                const ast::TableName& table) {
  if (rule->VALIDATE()) return ast::ValidateConstraint{build(rule->name())};
  // NOT VALID allows the existing rows to go unchecked. They are checked nonetheless.
  if (rule->tableConstraint()) return build(rule->tableConstraint());
  if (rule->primaryKey()) return build(rule->primaryKey());
  if (rule->columnDefinition())
    return ast::AddColumns{
        {table}, rule->ifNotExists() != nullptr, {build(rule->columnDefinition())}};
  if (rule->columnChange()) return buildColumnChange(rule);
  const bool ifExists = rule->ifExists() != nullptr;
  const bool cascades = rule->CASCADE() != nullptr;
  if (rule->CONSTRAINT()) return ast::DropConstraint{build(rule->name()), ifExists, cascades};
  return ast::DropColumns{{table}, ifExists, {build(rule->columnName())}, cascades};
}

ast::AlterColumn AstBuilder::buildColumnChange(Rule::AlterActionContext* rule) {
  using enum ast::AlterColumn::Action;
  Rule::ColumnChangeContext* change = rule->columnChange();
  ast::AlterColumn alter{.column = build(rule->columnName()),
                         .ifExists = change->ifExists() != nullptr};
  if (change->type()) {
    checkCollation(change->collation());
    alter.type = build(change->type());
    alter.expression = buildIfPresent(change->expression());
  } else if (change->value()) {
    alter.action = SetDefault;
    alter.expression = build(change->value());
    alter.text = tokens_.textOf(change->value());
  } else if (change->identity()) {
    alter.action = AddIdentity;
    alter.identity = build(change->identity());
  } else if (change->NULL_()) {
    alter.action = change->SET() ? SetNotNull : DropNotNull;
  } else {
    alter.action = change->IDENTITY() ? DropIdentity : DropDefault;
  }
  return alter;
}

}  // namespace bennu::parsing
