#pragma once

#include <span>

#include "sql/planner/access_candidate.h"

namespace bennu {

// Builds a plan::Choice whose paths all produce the same slots, in the same order.
class ChoiceBuilder {
 public:
  // `matcher` and `terms` must outlive the builder. The flags say what every path must provide.
  ChoiceBuilder(const IndexMatcher& matcher, std::span<const ExprPtr> terms, Requirements required,
                bool isOrdered, bool isGrouped);

  // Adds the path through an index, or through the table if that is null.
  void add(const Index* index, bool skips, bool analyzesText = false);
  // Adds the path that looks up the rows of `keys`.
  void addCombination(plan::NodePtr keys);
  // Adds `node` as the root of `path`.
  void add(plan::NodePtr node, plan::Path path);

  // A single path needs no Choice.
  [[nodiscard]] Planned finish();

 private:
  const IndexMatcher& matcher_;
  std::span<const ExprPtr> terms_;
  Requirements required_;
  bool isOrdered_;
  bool isGrouped_;
  plan::Choice choice_;
};

}  // namespace bennu
