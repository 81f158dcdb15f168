#include "sql/planner/search_path.h"

#include <algorithm>

#include "base/functions/operator_names.h"
#include "sql/planner/choice_builder.h"
#include "sql/planner/key_combination.h"
#include "sql/planner/plan_building.h"
#include "sql/planner/search_matching.h"

namespace bennu {
namespace {

// A term of the WHERE clause, with the searches whose union finds its rows.
struct SearchedTerm {
  ExprPtr term;
  std::vector<plan::SearchCondition> searches;

  // An inverted index finds rows by hashes, so they must be tested again.
  [[nodiscard]] bool isExact() const {
    return std::ranges::all_of(searches, [](const plan::SearchCondition& each) {
      return each.kind == plan::SearchCondition::Kind::Match;
    });
  }
};

bool isHinted(const IndexMatcher& matcher, const Index* index) {
  return std::ranges::count(matcher.get().hints.indexes, index->visibleName()) > 0;
}

class SearchPlanner {
 public:
  SearchPlanner(const IndexMatcher& matcher, std::span<const ExprPtr> terms)
      : matcher_(matcher),
        terms_(terms),
        keySlots_(keySlotsOf(matcher)),
        onTable_(makeCandidate(matcher, nullptr, terms, {})) {
    constexpr std::size_t maxSearchedTerms = 3;
    const auto hinted = [&](const Index* index) { return isHinted(matcher, index); };
    isForced_ = std::ranges::any_of(matcher.searchable(), hinted);
    if (!isForced_ && (onTable_.isLookup() || std::ranges::any_of(matcher.usable(), hinted)))
      return;
    for (const ExprPtr& term : terms) {
      std::vector<plan::SearchCondition> searches = findSearches(matcher, term);
      const bool isWanted =
          isForced_ ? std::ranges::any_of(searches, hinted, &plan::SearchCondition::index)
                    : !searches.empty();
      if (isWanted && searched_.size() < maxSearchedTerms)
        searched_.push_back({term, std::move(searches)});
    }
  }

  [[nodiscard]] std::optional<Planned> plan(const Requirements& required, IdAllocator& ids) const {
    if (searched_.empty()) return std::nullopt;
    if (isInRequiredOrder(required))
      return Planned{
          planRows({&searched_.front(), 1}, nullptr, required.slots, required.limitOffset).root,
          /*isOrdered=*/true};

    const plan::LimitOffset goal = required.limitInAnyOrder();
    ChoiceBuilder choice(matcher_, terms_, required, /*isOrdered=*/false, /*isGrouped=*/false);
    const auto add = [&](plan::Path path) {
      plan::NodePtr root = std::move(path.root);
      choice.add(std::move(root), std::move(path));
    };
    plan::Path byAll = planRows(searched_, nullptr, required.slots, goal);
    const bool looksUp = byAll.looksUp;
    add(std::move(byAll));
    if (isForced_) return choice.finish();

    for (std::size_t i = 0; searched_.size() > 1 && i < searched_.size(); ++i)
      add(planRows({&searched_[i], 1}, nullptr, required.slots, goal));
    if (looksUp && !goal.limit) add(planJoinWithScan(required.slots, ids));
    for (const Index* index : matcher_.usable()) {
      if (!isNarrowedBy(*index)) continue;
      choice.add(index, /*skips=*/false, analyzesText(searched_));
      add(planRows(searched_, index, required.slots, goal));
    }
    return choice.finish();
  }

  [[nodiscard]] plan::NodePtr planRanked(const Computed& score, const std::set<SlotId>& slots,
                                         const plan::LimitOffset& goal) const {
    const std::optional<plan::SearchCondition> scored =
        findTextSearch(matcher_, score.expression->arguments);
    const auto matched = std::ranges::find_if(searched_, [&](const SearchedTerm& each) {
      return scored && each.searches.size() == 1 && each.searches[0].index == scored->index;
    });
    if (matched == searched_.end()) return nullptr;
    const Slot scoreSlot{score.slot, TypeId::Double};
    plan::Search search = searchFor(matched->searches.front(), keySlots_, goal);
    search.scored = scored->argument;
    search.corpus = score.expression->arguments.back();
    std::vector<Slot> output = outputOf(search);
    output.push_back(scoreSlot);
    plan::Choice choice{.limitOffset = goal};
    choice.paths.push_back(fetchRows(plan::makeNode(std::move(search), std::move(output)),
                                     termsLeftBy({&*matched, 1}), slots, scoreSlot));
    choice.paths.front().readsByRank = true;
    output = choice.paths.front().root->output;
    for (const Index* index : matcher_.usable()) {
      if (!isForced_ && isNarrowedBy(*index))
        choice.paths.push_back(planScoring(*index, score, output));
    }
    if (choice.paths.size() == 1) return std::move(choice.paths.front().root);
    return plan::makeNode(std::move(choice), std::move(output));
  }

  // The index can count only the rows in spans of keys, such as a tenant's.
  [[nodiscard]] plan::NodePtr planCorpus(const AggregateCall& call) const {
    const std::optional<plan::SearchCondition> condition = findTextSearch(matcher_, call.arguments);
    if (!condition) return nullptr;
    const KeyAccess& access = onTable_.scan.access;
    const bool areSpansExact = access.pointColumns == access.boundColumns &&
                               std::ranges::all_of(access.enforced, [](const ExprPtr& term) {
                                 return term->as<expr::Compare>() != nullptr;
                               });
    const auto isLeft = [&](const ExprPtr& term) {
      return matcher_.termOn(*condition->index, term) != nullptr;
    };
    if (!areSpansExact || std::ranges::any_of(access.residual, isLeft)) return nullptr;
    return plan::makeNode(plan::Corpus{searchFor(*condition, {}, {})},
                          {{call.slot, call.implementation.result}});
  }

 private:
  // A tenant's condition binds every index, which does not make each worth a path.
  [[nodiscard]] bool isNarrowedBy(const Index& index) const {
    const bool startsWithTenant =
        matcher_.get().table->tenantColumn() == index.layout.key.front().column;
    return makeCandidate(matcher_, &index, terms_, {}).scan.access.boundColumns >
           (startsWithTenant ? 1U : 0U);
  }

  // Reads the rows through an ordinary index, scores their text, and sorts them.
  [[nodiscard]] plan::Path planScoring(const Index& index, const Computed& score,
                                       const std::vector<Slot>& output) const {
    std::vector<ExprPtr> expressions;
    for (const Slot& slot : output)
      expressions.push_back(slot.id == score.slot ? score.expression
                                                  : makeExpr(expr::Column{slot.id}, slot.type));
    const std::set<SlotId> slots = slotsOf(expressions);
    Candidate candidate = makeCandidate(matcher_, &index, terms_, {.slots = slots});
    plan::Path path{
        .looksUp = candidate.looksUp, .sorts = true, .filters = true, .analyzesText = true};
    plan::NodePtr scored = plan::makeNode(
        plan::Project{planCandidate(matcher_, std::move(candidate), slots), std::move(expressions)},
        output);
    path.root = plan::makeNode(
        plan::Sort{std::move(scored), {{.slot = score.slot, .isDescending = true, .name = "BM25"}}},
        output);
    return path;
  }

  [[nodiscard]] static bool analyzesText(std::span<const SearchedTerm> tested) {
    return std::ranges::any_of(tested, &SearchedTerm::isExact);
  }

  // A search gives its rows in the order of their stored keys. That saves much only if a LIMIT ends
  // it.
  [[nodiscard]] bool isInRequiredOrder(const Requirements& required) const {
    const RowLayout& layout = matcher_.get().table->layout;
    if (!required.limitOffset.limit || searched_.front().searches.size() > 1 ||
        layout.saltBuckets > 1 || layout.ranges)
      return false;
    const Candidate ordered = makeCandidate(matcher_, nullptr, terms_, required);
    return ordered.isOrdered && ordered.scan.options.direction == Direction::Forward;
  }

  [[nodiscard]] plan::Search searchFor(const plan::SearchCondition& condition,
                                       const std::set<SlotId>& slots,
                                       const plan::LimitOffset& goal) const {
    plan::Search search{onTable_.scan, condition};
    search.rows.goal = goal;
    for (const SlotId slot : slots)
      search.rows.columns.push_back({slot, matcher_.columnIn(slot).id});
    return search;
  }

  [[nodiscard]] static std::vector<Slot> outputOf(const plan::Search& search) {
    std::vector<Slot> output;
    for (const auto& [slot, column] : search.rows.columns)
      output.push_back({slot, search.rows.table->column(column).type});
    return output;
  }

  // Plans the keys that all of `used` find, and `index` too unless it is null. A single search
  // emits only the key columns `slots`.
  [[nodiscard]] plan::NodePtr planKeys(std::span<const SearchedTerm> used, const Index* index,
                                       const std::set<SlotId>& slots,
                                       const plan::LimitOffset& goal) const {
    const bool isSingle = used.size() == 1 && used.front().searches.size() == 1 && !index;
    std::vector<ExprPtr> onIndex = termsOtherThan(searched_);
    // The rows are tested again, and a volatile term must be tested only once.
    std::erase_if(onIndex,
                  [](const ExprPtr& term) { return term->dependence == Dependence::Volatile; });
    plan::NodePtr keys = index ? planKeysOnly(matcher_, index, onIndex) : nullptr;
    for (const SearchedTerm& each : used) {
      std::vector<plan::NodePtr> inputs;
      for (const plan::SearchCondition& condition : each.searches) {
        plan::Search search =
            isSingle ? searchFor(condition, slots, goal) : searchFor(condition, keySlots_, {});
        std::vector<Slot> output = outputOf(search);
        inputs.push_back(plan::makeNode(std::move(search), std::move(output)));
      }
      plan::NodePtr found = inputs.size() == 1
                                ? std::move(inputs.front())
                                : combine(plan::Combine::Kind::Union, std::move(inputs));
      if (keys) {
        std::vector<plan::NodePtr> both;
        both.push_back(std::move(keys));
        both.push_back(std::move(found));
        found = combine(plan::Combine::Kind::Intersection, std::move(both));
      }
      keys = std::move(found);
    }
    return keys;
  }

  [[nodiscard]] std::vector<ExprPtr> termsOtherThan(std::span<const SearchedTerm> excepted) const {
    std::vector<ExprPtr> others;
    std::ranges::copy_if(terms_, std::back_inserter(others), [&](const ExprPtr& term) {
      return std::ranges::count(excepted, term, &SearchedTerm::term) == 0;
    });
    return others;
  }

  [[nodiscard]] std::vector<ExprPtr> termsLeftBy(std::span<const SearchedTerm> used) const {
    std::vector<SearchedTerm> exact;
    std::ranges::copy_if(used, std::back_inserter(exact), &SearchedTerm::isExact);
    std::vector<ExprPtr> left = termsOtherThan(exact);
    std::erase_if(left,
                  [](const ExprPtr& term) { return term->as<expr::InRuntimeFilter>() != nullptr; });
    return left;
  }

  // Tests the terms on keys, and looks up the rows if anything else is needed.
  [[nodiscard]] plan::Path fetchRows(plan::NodePtr keys, const std::vector<ExprPtr>& terms,
                                     const std::set<SlotId>& slots,
                                     const std::optional<Slot>& kept = {}) const {
    std::vector<ExprPtr> onKeys;
    std::vector<ExprPtr> onRows;
    for (const ExprPtr& term : terms)
      (std::ranges::includes(keySlots_, slotsOf({&term, 1})) ? onKeys : onRows).push_back(term);
    const bool looksUp = !onRows.empty() || !std::ranges::includes(keySlots_, slots);
    std::set<SlotId> passed = looksUp ? keySlots_ : slots;
    if (kept) passed.insert(kept->id);
    keys = planFilter(std::move(keys), std::move(onKeys), passed);
    if (looksUp) keys = planLookup(matcher_, std::move(keys), std::move(onRows), slots, kept);
    return {.root = std::move(keys), .looksUp = looksUp, .filters = true};
  }

  [[nodiscard]] plan::Path planRows(std::span<const SearchedTerm> used, const Index* index,
                                    const std::set<SlotId>& slots,
                                    const plan::LimitOffset& goal) const {
    const std::vector<ExprPtr> left = termsLeftBy(used);
    const std::set<SlotId> read = slotsOf(left, slots);
    plan::Path path = fetchRows(
        planKeys(used, index, std::ranges::includes(keySlots_, read) ? read : keySlots_, goal),
        left, slots);
    path.analyzesText =
        used.size() < searched_.size() && !analyzesText(used) && analyzesText(searched_);
    return path;
  }

  // Scans the table's other columns, and keeps the rows whose keys the searches find.
  [[nodiscard]] plan::Path planJoinWithScan(const std::set<SlotId>& slots, IdAllocator& ids) const {
    std::vector<ExprPtr> retested;
    for (const SearchedTerm& each : searched_) {
      if (!each.isExact()) retested.push_back(each.term);
    }
    const std::set<SlotId> joined = slotsOf(retested, slots);
    std::vector<SlotId> keysFirst(keySlots_.begin(), keySlots_.end());
    std::ranges::set_difference(joined, keySlots_, std::back_inserter(keysFirst));
    const std::set<SlotId> scanned(keysFirst.begin(), keysFirst.end());

    plan::Join join{.emitsPairs = false,
                    .probeRows = plan::JoinRows::Matched,
                    .description = "HASH SEMI JOIN ON THE PRIMARY KEY"};
    join.probe = projectInOrder(
        planCandidate(
            matcher_,
            makeCandidate(matcher_, nullptr, termsOtherThan(searched_), {.slots = scanned}),
            scanned),
        keysFirst);
    plan::Project renamed{planKeys(searched_, nullptr, keySlots_, {})};
    std::vector<Slot> renamedKeys;
    for (const Slot& key : renamed.input->output) {
      renamed.expressions.push_back(makeExpr(expr::Column{key.id}, key.type));
      renamedKeys.push_back({ids.newSlot(), key.type});
      join.keys.push_back({.matchesNull = matcher_.columnIn(key.id).isNullable});
    }
    join.build = plan::makeNode(std::move(renamed), std::move(renamedKeys));
    std::vector<Slot> output = join.probe->output;
    std::erase_if(output, [&](const Slot& slot) { return !joined.contains(slot.id); });
    return {.root = planFilter(plan::makeNode(std::move(join), std::move(output)),
                               std::move(retested), slots),
            .filters = true};
  }

  const IndexMatcher& matcher_;
  std::span<const ExprPtr> terms_;
  std::set<SlotId> keySlots_;
  Candidate onTable_;
  bool isForced_ = false;
  std::vector<SearchedTerm> searched_;
};

}  // namespace

std::optional<Planned> planSearch(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                                  const Requirements& required, IdAllocator& ids) {
  if (matcher.searchable().empty()) return std::nullopt;
  return SearchPlanner(matcher, terms).plan(required, ids);
}

plan::NodePtr planRankedSearch(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                               const Computed& score, const std::set<SlotId>& slots,
                               const plan::LimitOffset& goal) {
  if (matcher.searchable().empty()) return nullptr;
  return SearchPlanner(matcher, terms).planRanked(score, slots, goal);
}

plan::NodePtr planCorpus(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                         const AggregateCall& call) {
  if (matcher.searchable().empty() || call.function->name != operators::corpus) return nullptr;
  return SearchPlanner(matcher, terms).planCorpus(call);
}

}  // namespace bennu
