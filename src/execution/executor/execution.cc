#include "execution/executor/execution.h"

#include <ranges>

#include "execution/executor/operators.h"
#include "execution/executor/shared_rows.h"

namespace bennu {

Execution::Execution(const plan::Statement& plan, ExecutionContext& context)
    : plan_(plan), context_(context) {
  for (const auto& [id, shared] : plan.shared) {
    shared_.push_back(std::make_unique<SharedRows>(shared, context));
    context.sharedRows[id] = shared_.back().get();
  }
  for (const plan::Statement::Early& early : plan.early)
    early_.push_back(buildOperator(*early.root, context));
  root_ = buildOperator(*plan.root, context);
  context.run.joinKeys.resize(plan.adviceCount);
}

Execution::~Execution() { close(); }

void Execution::prepare() {
  if (context_.opensLate) {
    for (auto& [id, store] : context_.readStores)
      store.pinned = context_.transaction.view(*store.table, *store.layout, context_.point);
  }
  for (std::size_t i = 0; i < early_.size(); ++i) {
    const auto& [root, firstParameter] = plan_.early[i];
    early_[i]->open();
    const Batch* row = early_[i]->next();
    for (std::size_t column = 0; column < root->output.size(); ++column) {
      context_.run.parameters[firstParameter + column] =
          row ? row->columns[column].valueAt(0) : Value();
    }
    early_[i]->close();
  }
}

void Execution::close() noexcept {
  root_->close();
  for (const OperatorPtr& early : early_) early->close();
  for (const std::unique_ptr<SharedRows>& shared : std::views::reverse(shared_)) shared->close();
  if (!context_.opensLate) return;
  for (auto& [id, store] : context_.readStores) store.pinned.reset();
}

}  // namespace bennu
