#pragma once

#include <map>
#include <set>

#include "sql/binder/bind_context.h"
#include "sql/optimizer/row_estimator.h"
#include "sql/planner/index_matching.h"
#include "sql/planner/requirements.h"

namespace bennu {

// The columns that the readers of some shared rows need.
struct SharedDemand {
  std::shared_ptr<const logical::SharedRows> rows;
  std::set<SlotId> slots;
};

// Walks down a tree with what each operator asks of its input, and builds the plan on the way up.
class Planner {
 public:
  Planner(BindContext& context, RowEstimator& estimator, const PlannerOptions& options)
      : context_(context), estimator_(estimator), options_(options) {}

  [[nodiscard]] Planned plan(const logical::Node& node, const Demand& demand);
  // With just those columns, in their order.
  [[nodiscard]] plan::NodePtr planColumns(const logical::Columns& columns,
                                          const plan::RowWindow& window = {});

  [[nodiscard]] std::map<std::uint32_t, SharedDemand>& sharedDemands() { return sharedDemands_; }
  [[nodiscard]] std::size_t adviceCount() const { return adviceCount_; }

 private:
  struct JoinSide;

  [[nodiscard]] IndexMatcher matcherFor(const logical::Get& get,
                                        std::span<const ExprPtr> terms) const;
  [[nodiscard]] std::vector<Computed> readingFormulas(std::vector<Computed> computed,
                                                      const logical::Node& input) const;

  [[nodiscard]] Planned planKind(const logical::Get& get, const Demand& demand);
  [[nodiscard]] static Planned planKind(const logical::Values& values, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::Filter& filter, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::Project& project, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::Aggregate& aggregate, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::Sort& sort, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::Limit& limit, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::Union& all, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::Window& window, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::SharedRead& read, const Demand& demand);
  [[nodiscard]] Planned planKind(const logical::Recursive& recursive, const Demand& demand);
  [[nodiscard]] static Planned planKind(const logical::LatestRows& latest, const Demand& demand);
  [[nodiscard]] static Planned planKind(const logical::Feed& feed, const Demand& demand);

  // In join_planner.cc.
  [[nodiscard]] Planned planKind(const logical::Join& join, const Demand& demand);
  [[nodiscard]] bool comesInKeyOrder(const JoinSide& side);
  [[nodiscard]] plan::NodePtr planSide(const JoinSide& side, const std::set<SlotId>& needed,
                                       bool isSorted);
  void passKeys(plan::Join& planned, JoinSide& probe);

  BindContext& context_;
  RowEstimator& estimator_;
  const PlannerOptions& options_;
  std::map<std::uint32_t, SharedDemand> sharedDemands_;
  std::size_t adviceCount_ = 0;
};

}  // namespace bennu
