#include "sql/planner/choice_builder.h"

#include <algorithm>

#include "sql/planner/plan_building.h"

namespace bennu {

ChoiceBuilder::ChoiceBuilder(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                             Requirements required, bool isOrdered, bool isGrouped)
    : matcher_(matcher),
      terms_(terms),
      required_(std::move(required)),
      isOrdered_(isOrdered),
      isGrouped_(isGrouped) {
  if (!isOrdered && !required_.order.empty()) required_.limitOffset = {};
  if (!isOrdered) required_.order.clear();
  if (!isGrouped) required_.grouping.clear();
  choice_.limitOffset = required_.limitOffset;
}

void ChoiceBuilder::add(const Index* index, bool skips, bool analyzesText) {
  Candidate candidate = makeCandidate(matcher_, index, terms_, required_, skips);
  plan::Path path{
      .looksUp = candidate.looksUp,
      .sorts = (isOrdered_ && !candidate.isOrdered) || (isGrouped_ && !candidate.isGrouped),
      .filters = !candidate.scan.access.residual.empty(),
      .skipsLeadingColumn = skips,
      .analyzesText = analyzesText};
  add(planCandidate(matcher_, std::move(candidate), required_.slots), std::move(path));
}

void ChoiceBuilder::addCombination(plan::NodePtr keys) {
  add(planLookup(matcher_, std::move(keys), {terms_.begin(), terms_.end()}, required_.slots),
      {.looksUp = true, .sorts = isOrdered_ || isGrouped_, .filters = true});
}

void ChoiceBuilder::add(plan::NodePtr node, plan::Path path) {
  path.root = projectToSlots(std::move(node), required_.slots);
  if (path.sorts) {
    std::vector<SortKey> keys = required_.order;
    for (const SlotId slot : required_.grouping) {
      if (std::ranges::count(keys, slot, &SortKey::slot) > 0) continue;
      keys.push_back({.slot = slot, .name = matcher_.columnIn(slot).name});
    }
    std::vector<Slot> output = path.root->output;
    path.root =
        plan::makeNode(plan::Sort{std::move(path.root), std::move(keys), required_.limitOffset},
                       std::move(output));
  }
  choice_.paths.push_back(std::move(path));
}

Planned ChoiceBuilder::finish() {
  if (choice_.paths.size() == 1)
    return {std::move(choice_.paths.front().root), isOrdered_, isGrouped_};
  std::vector<Slot> output = choice_.paths.front().root->output;
  return {plan::makeNode(std::move(choice_), std::move(output)), isOrdered_, isGrouped_};
}

}  // namespace bennu
