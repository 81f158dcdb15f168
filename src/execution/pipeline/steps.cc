#include "execution/pipeline/steps.h"

#include <algorithm>
#include <mutex>

namespace bennu {
namespace {

// Filters a batch without copying any value: it only narrows each column's indexes.
class FilterStep final : public Step {
 public:
  FilterStep(const plan::Filter& filter, std::span<const Slot> output, const RunValues& run)
      : condition_(Evaluator::compile(filter.condition, layoutOf(*filter.input), run)),
        kept_(positionsOf(output, *filter.input)),
        indexes_(kept_.size()),
        output_{std::vector<Vector>(kept_.size())} {}

  const Batch& apply(const Batch& input) override {
    const Selection rows = condition_->filter(input, allRows(input.size));
    output_.size = rows.size();
    if (rows.empty()) return output_;
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      output_.columns[i] = input.columns[kept_[i]].select(rows, indexes_[i]);
    }
    return output_;
  }

 private:
  std::unique_ptr<Evaluator> condition_;
  std::vector<std::size_t> kept_;
  std::vector<std::vector<RowIndex>> indexes_;
  Batch output_;
};

std::vector<std::unique_ptr<Evaluator>> compileAll(const plan::Project& project,
                                                   const RunValues& run) {
  const SlotLayout layout = layoutOf(*project.input);
  std::vector<std::unique_ptr<Evaluator>> evaluators;
  for (const ExprPtr& expression : project.expressions)
    evaluators.push_back(Evaluator::compileForSlices(expression, layout, run));
  return evaluators;
}

class ProjectStep : public Step {
 public:
  ProjectStep(const plan::Project& project, const RunValues& run)
      : expressions_(compileAll(project, run)) {}

  const Batch& apply(const Batch& input) override {
    const std::span<const Vector> columns = expressions_.evaluateAll(input);
    output_.columns.assign(columns.begin(), columns.end());
    output_.size = input.size;
    return output_;
  }

 private:
  EvaluatorList expressions_;
  Batch output_;
};

bool readsLastSequenceValue(const ExprPtr& expression) {
  if (expression->dependence != Dependence::Volatile) return false;
  if (const auto* call = expression->as<expr::Call>()) {
    const std::string& name = call->function->info.name;
    if (name.starts_with("CURRVAL") || name == "LASTVAL") return true;
  }
  return std::ranges::any_of(expression->arguments, readsLastSequenceValue);
}

// Computes all of one row before any of another, on whichever thread, so that CURRVAL gives the
// value that the same row has taken.
class RowByRowProjectStep final : public ProjectStep {
 public:
  RowByRowProjectStep(const plan::Project& project, const RunValues& run,
                      std::shared_ptr<std::mutex> turn)
      : ProjectStep(project, run), turn_(std::move(turn)) {}

  const Batch& apply(const Batch& input) override {
    const std::scoped_lock lock(*turn_);
    return ProjectStep::apply(input);
  }
  [[nodiscard]] std::size_t maxRows() const override { return 1; }

 private:
  std::shared_ptr<std::mutex> turn_;
};

}  // namespace

SlotLayout layoutOf(const plan::Node& node) {
  std::vector<SlotId> slots;
  slots.reserve(node.output.size());
  for (const Slot& slot : node.output) slots.push_back(slot.id);
  return SlotLayout(slots);
}

std::vector<DataType> typesOf(std::span<const Slot> slots) {
  std::vector<DataType> types;
  types.reserve(slots.size());
  for (const Slot& slot : slots) types.push_back(slot.type);
  return types;
}

std::vector<std::size_t> positionsOf(std::span<const Slot> slots, const plan::Node& node) {
  const SlotLayout layout = layoutOf(node);
  std::vector<std::size_t> positions;
  positions.reserve(slots.size());
  for (const Slot& slot : slots) positions.push_back(layout.positionOf(slot.id));
  return positions;
}

StepMaker filterStep(const plan::Filter& filter, std::span<const Slot> output,
                     const ExecutionContext& context) {
  return [&, output] { return std::make_unique<FilterStep>(filter, output, context.run); };
}

StepMaker projectStep(const plan::Project& project, const ExecutionContext& context) {
  if (std::ranges::any_of(project.expressions, readsLastSequenceValue))
    return [&, turn = std::make_shared<std::mutex>()] {
      return std::make_unique<RowByRowProjectStep>(project, context.run, turn);
    };
  return [&] { return std::make_unique<ProjectStep>(project, context.run); };
}

}  // namespace bennu
