// Builds the statements that control transactions.

#include "sql/parser/ast_builder.h"

namespace bennu::parsing {

void AstBuilder::addModes(Rule::TransactionModesContext* rule, ast::TransactionControl& control) {
  if (!rule) return;
  // DEFERRABLE asks that a read-only serializable transaction never fail, which is always so.
  for (Rule::TransactionModeContext* mode : rule->transactionMode()) {
    if (mode->ONLY() || mode->WRITE()) control.isReadOnly = mode->ONLY() != nullptr;
    if (mode->COMMITTED() || mode->UNCOMMITTED()) control.isolation = Isolation::ReadCommitted;
    if (mode->REPEATABLE()) control.isolation = Isolation::RepeatableRead;
    if (mode->SERIALIZABLE()) control.isolation = Isolation::Serializable;
  }
}

ast::Statement::Node AstBuilder::build(Rule::TransactionControlContext* rule) {
  using enum ast::TransactionControl::Action;
  ast::TransactionControl control;
  if (auto* begin = dynamic_cast<Rule::BeginContext*>(rule)) {
    addModes(begin->transactionModes(), control);
  } else if (auto* finish = dynamic_cast<Rule::FinishContext*>(rule)) {
    control.action = finish->COMMIT() || finish->END() ? Commit : Rollback;
    control.chains = finish->CHAIN() && !finish->NO();
  } else if (auto* savepoint = dynamic_cast<Rule::SavepointContext*>(rule)) {
    control.action = savepoint->RELEASE() ? Release : Savepoint;
    if (savepoint->ROLLBACK()) control.action = RollbackTo;
    control.savepoint = build(savepoint->name());
  } else if (auto* set = dynamic_cast<Rule::SetTransactionContext*>(rule)) {
    control.action = set->SESSION() ? SetDefaultMode : SetMode;
    addModes(set->transactionModes(), control);
  } else {
    auto& constraints = dynamic_cast<Rule::SetConstraintsContext&>(*rule);
    return ast::SetConstraints{buildAll(constraints.tableName()),
                               constraints.DEFERRED() != nullptr};
  }
  return control;
}

}  // namespace bennu::parsing
