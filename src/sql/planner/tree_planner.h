#pragma once

#include <map>
#include <set>

#include "sql/logical/id_allocator.h"
#include "sql/optimizer/row_estimator.h"
#include "sql/planner/index_matching.h"
#include "sql/planner/requirements.h"

namespace bennu {

// The columns that the readers of a materialized subquery need.
struct MaterializedRequirements {
  std::shared_ptr<const logical::Materialized> rows;
  std::set<SlotId> slots;
};

// Turns a logical tree into a physical plan. It passes each operator's requirements down the tree,
// and builds the plan on the way back up.
class Planner {
 public:
  Planner(IdAllocator& ids, RowEstimator& estimator, const PlannerOptions& options)
      : ids_(ids), estimator_(estimator), options_(options) {}

  [[nodiscard]] Planned plan(const logical::Node& node, const Requirements& required);
  // Returns a plan that produces exactly the slots of `columns`, in their order.
  [[nodiscard]] plan::NodePtr planColumns(const logical::Columns& columns,
                                          const plan::LimitOffset& window = {});

  [[nodiscard]] std::map<std::uint32_t, MaterializedRequirements>& materializedRequirements() {
    return materializedRequirements_;
  }
  [[nodiscard]] std::size_t runtimeFilterCount() const { return runtimeFilterCount_; }

  // Returns whether the subquery can seek to the few rows that it needs, and doing so for each row
  // of the input is cheaper than a join. It is defined in apply_planner.cc.
  [[nodiscard]] bool shouldApply(const logical::Apply& apply);

 private:
  struct JoinSide;

  [[nodiscard]] IndexMatcher matcherFor(const logical::Get& get,
                                        std::span<const ExprPtr> terms) const;
  [[nodiscard]] std::vector<Computed> substituteIndexedExpressions(
      std::vector<Computed> computed, const logical::Node& input) const;

  [[nodiscard]] std::optional<Planned> planByRank(const logical::Project& project,
                                                  const Requirements& required);

  [[nodiscard]] Planned planKind(const logical::Get& get, const Requirements& required);
  [[nodiscard]] static Planned planKind(const logical::Values& values,
                                        const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Filter& filter, const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Project& project, const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Aggregate& aggregate, const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Sort& sort, const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Limit& limit, const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Unnest& unnest, const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Union& all, const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Window& window, const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::MaterializedScan& read,
                                 const Requirements& required);
  [[nodiscard]] Planned planKind(const logical::Recursive& recursive, const Requirements& required);
  [[nodiscard]] static Planned planKind(const logical::WorkTableScan& scan,
                                        const Requirements& required);
  [[nodiscard]] static Planned planKind(const logical::SuppliedRows& supplied,
                                        const Requirements& required);

  // This function is defined in apply_planner.cc.
  [[nodiscard]] Planned planKind(const logical::Apply& apply, const Requirements& required);

  // The following functions are defined in join_planner.cc.
  [[nodiscard]] Planned planKind(const logical::Join& join, const Requirements& required);
  [[nodiscard]] bool comesInKeyOrder(const JoinSide& side);
  [[nodiscard]] plan::NodePtr planSide(const JoinSide& side, const std::set<SlotId>& needed,
                                       bool isSorted);
  void pushRuntimeFilters(plan::Join& planned, JoinSide& probe);

  IdAllocator& ids_;
  RowEstimator& estimator_;
  const PlannerOptions& options_;
  std::map<std::uint32_t, MaterializedRequirements> materializedRequirements_;
  std::size_t runtimeFilterCount_ = 0;
};

}  // namespace bennu
