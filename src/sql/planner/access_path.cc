#include "sql/planner/access_path.h"

#include <algorithm>
#include <tuple>

#include "sql/planner/access_candidate.h"
#include "sql/planner/choice_builder.h"
#include "sql/planner/key_combination.h"
#include "sql/planner/plan_building.h"

namespace bennu {
namespace {

using Terms = std::span<const ExprPtr>;

// Ranks a candidate by the planner's rules. A greater rank is better.
auto rankOf(const Candidate& candidate, const ScanHints& hints) {
  const KeyAccess& access = candidate.scan.access;
  const Index* index = candidate.scan.index;
  return std::tuple(candidate.isLookup() && !index, candidate.isLookup(), !candidate.looksUp,
                    candidate.isBound(), candidate.isOrdered, access.pointColumns,
                    access.boundColumns, candidate.isGrouped, index && index->condition,
                    (index != nullptr) == hints.prefersIndex,
                    -std::ssize(candidate.scan.layout().values));
}

Planned plannedAlone(const IndexMatcher& matcher, Candidate candidate,
                     const Requirements& required) {
  const bool isOrdered = candidate.isOrdered;
  const bool isGrouped = candidate.isGrouped;
  return {planCandidate(matcher, std::move(candidate), required.slots), isOrdered, isGrouped};
}

const Index* findHinted(const IndexMatcher& matcher) {
  for (const std::string& name : matcher.get().hints.indexes) {
    const auto found = std::ranges::find(matcher.usable(), name, &Index::visibleName);
    if (found != matcher.usable().end()) return *found;
  }
  return nullptr;
}

// Returns whether the second key column is constrained while the first is not.
bool canSkipToSecondColumn(const IndexMatcher& matcher, const Candidate& candidate) {
  const std::vector<KeyPart>& key = candidate.scan.layout().key;
  if (key.size() < 2 || candidate.isBound() || matcher.get().hints.rangeScan) return false;
  const SlotId second = matcher.slotOf(key[1].column);
  return planKeyAccess(candidate.termsOnScan, {&second, 1}, {}).boundColumns > 0;
}

// Plans a Choice between `byRule` and its alternatives, or plans `byRule` alone if there are none.
// `candidates` has one entry for the table and one for each usable index.
Planned planByCost(const IndexMatcher& matcher, Terms terms, const Requirements& required,
                   std::vector<Candidate>& candidates, Candidate& byRule) {
  std::vector<std::pair<const Index*, bool>> alternatives;
  bool isOrdered = byRule.isOrdered;
  for (const Candidate& candidate : candidates) {
    const Index* index = candidate.scan.index;
    if (canSkipToSecondColumn(matcher, candidate)) alternatives.emplace_back(index, true);
    if (&candidate == &byRule) continue;
    const bool savesTopSort = candidate.isOrdered && !byRule.isOrdered &&
                              required.limitOffset.limit && required.grouping.empty();
    // A full table scan is never an alternative, because the rules promise that a covering index
    // with a constrained key beats it.
    if (!candidate.isBound() && !(index && (savesTopSort || index->condition))) continue;
    alternatives.emplace_back(index, false);
    isOrdered |= savesTopSort;
  }
  std::vector<plan::NodePtr> combinations = planKeyCombinations(matcher, terms, candidates);
  if (alternatives.empty() && combinations.empty())
    return plannedAlone(matcher, std::move(byRule), required);

  ChoiceBuilder choice(matcher, terms, required, isOrdered, byRule.isGrouped);
  choice.add(byRule.scan.index, false);
  for (const auto& [index, skips] : alternatives) choice.add(index, skips);
  for (plan::NodePtr& keys : combinations) choice.addCombination(std::move(keys));
  return choice.finish();
}

plan::NodePtr planWithoutStore(const IndexMatcher& matcher, Terms terms) {
  const logical::Get& get = matcher.get();
  std::vector<Slot> output;
  for (const auto& [slot, column] : get.columns)
    output.push_back({slot, get.table->column(column).type});
  plan::Scan scan{.table = get.table, .columns = get.columns};
  if (get.table->is<ViewDefinition>()) {
    std::vector<SlotId> key;
    for (const KeyPart& part : get.table->layout.key) key.push_back(matcher.slotOf(part.column));
    scan.access = planKeyAccess(terms, key, {});
  }
  return plan::makeNode(std::move(scan), std::move(output));
}

}  // namespace

Planned planAccess(const IndexMatcher& matcher, Terms terms, const Requirements& required) {
  const logical::Get& get = matcher.get();
  if (!get.table->hasStore()) {
    return {
        planFilter(planWithoutStore(matcher, terms), {terms.begin(), terms.end()}, required.slots)};
  }
  if (const Index* forced = get.index ? get.index : findHinted(matcher)) {
    return plannedAlone(matcher, makeCandidate(matcher, forced, terms, required), required);
  }

  std::vector<Candidate> candidates;
  candidates.push_back(makeCandidate(matcher, nullptr, terms, required));
  for (const Index* index : matcher.usable())
    candidates.push_back(makeCandidate(matcher, index, terms, required));
  Candidate& byRule = *std::ranges::max_element(
      candidates, {}, [&](const Candidate& each) { return rankOf(each, get.hints); });
  if (byRule.isLookup() || get.hints.skipScan || !get.table->hasRowStore())
    return plannedAlone(matcher, std::move(byRule), required);
  return planByCost(matcher, terms, required, candidates, byRule);
}

}  // namespace bennu
