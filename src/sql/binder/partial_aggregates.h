// COUNT, SUM, AVG, MIN and MAX can be computed in stages: first for fine groups, and then by
// merging those partial results into coarser groups.
#pragma once

#include <optional>
#include <vector>

#include "sql/binder/bind_context.h"
#include "sql/logical/logical.h"

namespace bennu {

class PartialAggregates {
 public:
  // Returns nullopt unless stages give the same results and errors as `calls` themselves.
  [[nodiscard]] static std::optional<PartialAggregates> split(BindContext& context,
                                                              std::span<const AggregateCall> calls);

  // Returns the calls of the first stage, which read the original rows.
  [[nodiscard]] const std::vector<AggregateCall>& firstStage() const { return firstStage_; }
  // Returns the calls of a later stage. `partials` are the results of an earlier stage, in order.
  [[nodiscard]] std::vector<AggregateCall> merging(std::span<const Slot> partials) const;
  // Returns the slots of the original calls, computed from the results of the last stage.
  [[nodiscard]] std::vector<Computed> results(std::span<const Slot> partials) const;

 private:
  struct Original {
    SlotId slot;
    std::string_view function;
    std::vector<std::size_t> partials;  // Positions in firstStage_.
  };

  explicit PartialAggregates(BindContext& context) : context_(&context) {}
  std::size_t addPartial(std::string_view function, const std::vector<ExprPtr>& arguments);

  BindContext* context_;
  std::vector<AggregateCall> firstStage_;
  std::vector<Original> originals_;
};

[[nodiscard]] std::vector<Slot> resultSlotsOf(std::span<const AggregateCall> calls);

}  // namespace bennu
