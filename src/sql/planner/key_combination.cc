#include "sql/planner/key_combination.h"

#include <algorithm>
#include <map>

#include "sql/planner/plan_building.h"

namespace bennu {
namespace {

using Terms = std::span<const ExprPtr>;

// These limits keep planning fast.
constexpr std::size_t maxAlternatives = 64;
constexpr std::size_t maxUnions = 2;
constexpr std::size_t maxIntersected = 3;

// Returns the position in `candidates` of the candidate whose key the terms constrain best, or
// nullopt if they constrain no key.
std::optional<std::size_t> findBestBound(const IndexMatcher& matcher, Terms terms,
                                         std::span<const Candidate> candidates) {
  std::optional<std::size_t> best;
  std::pair<std::size_t, std::size_t> bestMerit;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    const KeyAccess access =
        makeCandidate(matcher, candidates[i].scan.index, terms, {}).scan.access;
    const std::pair merit(access.pointColumns, access.boundColumns);
    if (merit <= bestMerit) continue;
    best = i;
    bestMerit = merit;
  }
  return best;
}

plan::NodePtr planUnion(const IndexMatcher& matcher, Terms terms, const ExprPtr& either,
                        std::span<const Candidate> candidates) {
  if (!either->as<expr::Or>() || either->arguments.size() > maxAlternatives) return nullptr;
  std::map<std::size_t, std::vector<ExprPtr>> alternativesOf;
  for (const ExprPtr& alternative : either->arguments) {
    const std::optional<std::size_t> best =
        findBestBound(matcher, conjunctsOf(alternative), candidates);
    if (!best) return nullptr;
    alternativesOf[*best].push_back(alternative);
  }
  if (alternativesOf.size() < 2) return nullptr;

  std::vector<plan::NodePtr> inputs;
  for (auto& [position, alternatives] : alternativesOf) {
    std::vector<ExprPtr> own = conjunctsOf(makeOr(std::move(alternatives)));
    std::ranges::copy_if(terms, std::back_inserter(own),
                         [&](const ExprPtr& term) { return term != either; });
    inputs.push_back(planKeysOnly(matcher, candidates[position].scan.index, own));
  }
  return combine(plan::Combine::Kind::Union, std::move(inputs));
}

}  // namespace

std::vector<plan::NodePtr> planKeyCombinations(const IndexMatcher& matcher, Terms terms,
                                               std::span<const Candidate> candidates) {
  std::vector<plan::NodePtr> paths;
  // Each input would evaluate a volatile term separately, and get different random numbers.
  const auto isRandom = [](const ExprPtr& term) {
    return term->dependence == Dependence::Volatile;
  };
  if (matcher.usable().empty() || std::ranges::any_of(terms, isRandom)) return paths;
  for (const ExprPtr& term : terms) {
    if (paths.size() == maxUnions) break;
    if (plan::NodePtr keys = planUnion(matcher, terms, term, candidates))
      paths.push_back(std::move(keys));
  }

  std::vector<const Index*> partial;
  for (const Candidate& candidate : candidates) {
    const bool leavesTerms = candidate.isBound() && !candidate.termsOnRows.empty();
    if (leavesTerms && partial.size() < maxIntersected) partial.push_back(candidate.scan.index);
  }
  for (std::size_t one = 0; one < partial.size(); ++one) {
    for (std::size_t other = one + 1; other < partial.size(); ++other) {
      if (partial[one]->layout.key.front().column == partial[other]->layout.key.front().column)
        continue;
      std::vector<plan::NodePtr> inputs;
      inputs.push_back(planKeysOnly(matcher, partial[one], terms));
      inputs.push_back(planKeysOnly(matcher, partial[other], terms));
      paths.push_back(combine(plan::Combine::Kind::Intersection, std::move(inputs)));
    }
  }
  return paths;
}

plan::NodePtr planKeysOnly(const IndexMatcher& matcher, const Index* index, Terms terms) {
  const std::set<SlotId> slots = keySlotsOf(matcher);
  Candidate candidate = makeCandidate(matcher, index, terms, {.slots = slots});
  candidate.looksUp = false;
  return projectToSlots(planCandidate(matcher, std::move(candidate), slots), slots);
}

plan::NodePtr combine(plan::Combine::Kind kind, std::vector<plan::NodePtr> inputs) {
  std::vector<Slot> output = inputs.front()->output;
  return plan::makeNode(plan::Combine{kind, std::move(inputs)}, std::move(output));
}

}  // namespace bennu
