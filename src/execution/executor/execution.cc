#include "execution/executor/execution.h"

#include <ranges>

#include "execution/executor/materialized.h"
#include "execution/executor/operators.h"

namespace bennu {

Execution::Execution(const plan::Statement& plan, ExecutionContext& context)
    : plan_(plan), context_(context) {
  for (const auto& [id, shared] : plan.shared) {
    const std::size_t lockingOperators = context.lockingOperators;
    shared_.push_back(std::make_unique<Materialized>(shared, context));
    if (context.lockingOperators > lockingOperators) locking_.push_back(shared_.back().get());
    context.materialized[id] = shared_.back().get();
  }
  for (const plan::Statement::InitPlan& initPlan : plan.initPlans)
    initPlans_.push_back(buildOperator(*initPlan.root, context));
  root_ = buildOperator(*plan.root, context);
  context.run.runtimeFilters.resize(plan.runtimeFilterCount);
}

Execution::~Execution() { close(); }

void Execution::prepare() {
  if (context_.opensLate) {
    for (auto& [id, store] : context_.readStores)
      store.pinned = context_.transaction.view(*store.table, *store.layout, context_.point);
  }
  for (std::size_t i = 0; i < initPlans_.size(); ++i) {
    const auto& [root, firstParameter] = plan_.initPlans[i];
    initPlans_[i]->open();
    const Batch* row = initPlans_[i]->next();
    for (std::size_t column = 0; column < root->output.size(); ++column) {
      context_.run.parameters[firstParameter + column] =
          row ? row->columns[column].valueAt(0) : Value();
    }
    initPlans_[i]->close();
  }
  for (Materialized* rows : locking_) {
    if (!context_.isExplaining) (void)rows->get();
  }
}

void Execution::close() noexcept {
  root_->close();
  for (const OperatorPtr& initPlan : initPlans_) initPlan->close();
  for (const std::unique_ptr<Materialized>& shared : std::views::reverse(shared_)) shared->close();
  if (!context_.opensLate) return;
  for (auto& [id, store] : context_.readStores) store.pinned.reset();
}

}  // namespace bennu
