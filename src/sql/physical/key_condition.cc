#include "sql/physical/key_condition.h"

#include <algorithm>

#include "base/functions/like_pattern.h"
#include "base/functions/operator_names.h"

namespace bennu {
namespace {

using Kind = KeyCondition::Kind;

// Ranges that overlap on several columns split one another into a number of pieces that grows as a
// power of the number of ranges. If an OR has more alternatives than this, the columns after its
// first range column are not used.
constexpr std::size_t maxOverlappingRanges = 64;

// The bounds that a condition guarantees for one column, whichever of its alternatives holds.
struct Limits {
  bool hasLow = false;
  bool hasHigh = false;
  bool isPoints = false;

  [[nodiscard]] bool any() const { return hasLow || hasHigh; }
};

Limits limitsOfTest(const KeyCondition& test) {
  if (test.kind == Kind::IsNotNull) return {.hasLow = true};
  // A join may have too many keys to list, so the planner's rules must not count on a point lookup
  // for a runtime filter.
  if (test.kind == Kind::Like || test.kind == Kind::Prefix || test.kind == Kind::InRuntimeFilter)
    return {true, true, false};
  if (test.kind != Kind::Compare || test.comparison == Comparison::Equal) return {true, true, true};
  const bool isUpper =
      test.comparison == Comparison::Less || test.comparison == Comparison::LessOrEqual;
  return {.hasLow = !isUpper, .hasHigh = isUpper};
}

Limits limitsOn(const KeyCondition& condition, std::size_t position) {
  if (condition.kind == Kind::Fixed) return {};
  if (condition.kind != Kind::All && condition.kind != Kind::Any) {
    return condition.position == position ? limitsOfTest(condition) : Limits();
  }
  if (condition.kind == Kind::All) {
    Limits joint;
    for (const KeyCondition& part : condition.parts) {
      const Limits own = limitsOn(part, position);
      joint = {joint.hasLow || own.hasLow, joint.hasHigh || own.hasHigh,
               joint.isPoints || own.isPoints};
    }
    return joint;
  }
  Limits common{true, true, true};
  bool isEachLimited = true;
  for (const KeyCondition& part : condition.parts) {
    // In (? IS NULL OR k = ?), the first part is usually false.
    if (part.kind == Kind::Fixed) continue;
    const Limits own = limitsOn(part, position);
    isEachLimited &= own.any();
    common = {common.hasLow && own.hasLow, common.hasHigh && own.hasHigh,
              common.isPoints && own.isPoints};
  }
  // k < 1 OR k > 9 has neither bound, but a skip scan still helps.
  if (isEachLimited && !common.any()) common.hasLow = true;
  return common;
}

// Returns whether the condition tests a key column whose position is in [first, end).
bool mentions(const KeyCondition& condition, std::size_t first, std::size_t end) {
  if (condition.kind == Kind::Fixed) return false;
  if (condition.parts.empty()) return condition.position >= first && condition.position < end;
  return std::ranges::any_of(condition.parts,
                             [&](const KeyCondition& part) { return mentions(part, first, end); });
}

// Extracts a key condition that one term implies. The condition may admit more rows than the term.
class Extractor {
 public:
  explicit Extractor(std::span<const SlotId> keySlots) : keySlots_(keySlots) {}

  // Returns false if the term may reject rows that the condition admits.
  [[nodiscard]] bool isExact() const { return isExact_; }

  std::optional<KeyCondition> extract(const ExprPtr& term) {
    std::optional<KeyCondition> condition = extractKnown(term);
    isExact_ &= condition.has_value();
    return condition;
  }

 private:
  std::optional<KeyCondition> extractKnown(const ExprPtr& term) {
    const std::span<const ExprPtr> arguments = term->arguments;
    if (term->isFixed()) return KeyCondition{.kind = Kind::Fixed, .values = {term}};
    if (term->as<expr::And>()) return extractAll(arguments);
    if (term->as<expr::Or>()) return extractAny(arguments);
    if (term->as<expr::In>()) return test(Kind::In, *arguments[0], arguments.subspan(1));
    if (term->as<expr::IsNull>()) return test(Kind::IsNull, *arguments[0]);
    if (term->as<expr::Column>()) return isTruth(*term, true);
    if (term->as<expr::Not>()) {
      const Expr& negated = *arguments[0];
      if (negated.as<expr::IsNull>()) return test(Kind::IsNotNull, *negated.arguments[0]);
      return isTruth(negated, false);
    }
    if (const auto* compare = term->as<expr::Compare>()) {
      return extractComparison(compare->comparison, *arguments[0], arguments[1]);
    }
    if (term->as<expr::InRuntimeFilter>()) {
      isExact_ = false;
      return test(Kind::InRuntimeFilter, *arguments[0], {&term, 1});
    }
    if (isCallOf(*term, operators::anyElement) && arguments[1]->isFixed()) {
      const bool isEquality =
          arguments[2]->as<expr::Constant>()->value.as<std::string_view>() == "=";
      return isEquality ? test(Kind::InArray, *arguments[0], arguments.subspan(1, 1))
                        : std::nullopt;
    }

    if (!isCallOf(*term, operators::like) || !arguments[1]->isFixed()) return std::nullopt;
    const auto* pattern = arguments[1]->as<expr::Constant>();
    if (pattern && !pattern->value.isNull() &&
        LikePattern(pattern->value.as<std::string_view>()).prefix().empty()) {
      return std::nullopt;
    }
    isExact_ = false;
    return test(Kind::Like, *arguments[0], arguments.subspan(1));
  }

  static bool isCallOf(const Expr& expression, std::string_view name) {
    const auto* call = expression.as<expr::Call>();
    return call && call->function->info.name == name;
  }

  [[nodiscard]] std::optional<KeyCondition> test(Kind kind, const Expr& subject,
                                                 std::span<const ExprPtr> values = {}) const {
    const auto slot = std::ranges::find(keySlots_, comparedSlot(subject));
    if (slot == keySlots_.end()) return std::nullopt;
    return KeyCondition{.kind = kind,
                        .position = static_cast<std::size_t>(slot - keySlots_.begin()),
                        .values = {values.begin(), values.end()}};
  }

  [[nodiscard]] std::optional<KeyCondition> isTruth(const Expr& subject, bool truth) const {
    const ExprPtr value = makeConstant(Value::boolean(truth), TypeId::Boolean);
    return test(Kind::Compare, subject, {&value, 1});
  }

  std::optional<KeyCondition> extractComparison(Comparison comparison, const Expr& subject,
                                                const ExprPtr& value) {
    if (!value->isFixed() || comparison == Comparison::NotEqual) return std::nullopt;
    if (comparison == Comparison::Equal && isCallOf(subject, operators::substring)) {
      const auto* start = subject.arguments[1]->as<expr::Constant>();
      const bool countsZeroAsOne = subject.as<expr::Call>()->function->origin == Dialect::Phoenix;
      const bool isFromStart =
          start && ((countsZeroAsOne && start->value.isIdenticalTo(Value(std::int64_t{0}))) ||
                    start->value.isIdenticalTo(Value(std::int64_t{1})));
      isExact_ = false;
      return isFromStart ? test(Kind::Prefix, *subject.arguments[0], {&value, 1}) : std::nullopt;
    }
    std::optional<KeyCondition> condition = test(Kind::Compare, subject, {&value, 1});
    if (condition) condition->comparison = comparison;
    return condition;
  }

  std::optional<KeyCondition> extractAll(std::span<const ExprPtr> terms) {
    KeyCondition all;
    for (const ExprPtr& term : terms) {
      if (std::optional<KeyCondition> part = extract(term)) all.parts.push_back(std::move(*part));
    }
    return all.parts.empty() ? std::nullopt : std::optional(std::move(all));
  }

  std::optional<KeyCondition> extractAny(std::span<const ExprPtr> terms) {
    KeyCondition any{.kind = Kind::Any};
    for (const ExprPtr& term : terms) {
      std::optional<KeyCondition> part = extract(term);
      if (!part) return std::nullopt;
      any.parts.push_back(std::move(*part));
    }
    if (terms.size() <= maxOverlappingRanges) return any;
    for (std::size_t position = 0; position < keySlots_.size(); ++position) {
      if (limitsOn(any, position).isPoints || !mentions(any, position, position + 1)) continue;
      if (!mentions(any, position + 1, keySlots_.size())) break;
      Extractor narrower(keySlots_.first(position + 1));
      isExact_ = false;
      return narrower.extractAny(terms);
    }
    return any;
  }

  std::span<const SlotId> keySlots_;
  bool isExact_ = true;
};

// Sets access.pointColumns and access.boundColumns. The count continues past lists of values, and
// past a range with both ends. It stops after an open range, or before an unconstrained column.
void countBoundColumns(const KeyCondition& all, std::size_t keySize, KeyAccess& access) {
  for (std::size_t position = 0; position < keySize; ++position) {
    const Limits limits = limitsOn(all, position);
    if (!limits.any()) return;
    if (limits.isPoints && access.pointColumns == position) ++access.pointColumns;
    ++access.boundColumns;
    if (!limits.hasLow || !limits.hasHigh) return;
  }
}

std::vector<ExprPtr> wholeKeyOf(const KeyCondition& all, std::size_t keySize) {
  if (all.parts.size() != keySize) return {};
  std::vector<ExprPtr> values(keySize);
  for (const KeyCondition& part : all.parts) {
    if (part.kind != Kind::Compare || part.comparison != Comparison::Equal) return {};
    if (std::exchange(values[part.position], part.values[0])) return {};
  }
  return values;
}

}  // namespace

KeyAccess planKeyAccess(std::span<const ExprPtr> terms, std::span<const SlotId> keySlots,
                        const ScanHints& hints) {
  KeyAccess access;
  KeyCondition all;
  // For each part: the index of its term, and whether the part expresses that term exactly.
  std::vector<std::pair<std::size_t, bool>> sources;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    Extractor extractor(keySlots);
    if (std::optional<KeyCondition> part = extractor.extract(terms[i])) {
      all.parts.push_back(std::move(*part));
      sources.emplace_back(i, extractor.isExact());
    }
  }
  countBoundColumns(all, keySlots.size(), access);

  const std::size_t reach =
      hints.skipScan && !hints.rangeScan ? keySlots.size() : access.boundColumns;
  std::vector<bool> isEnforced(terms.size());
  for (std::size_t i = 0; i < all.parts.size(); ++i) {
    if (all.parts[i].kind != Kind::Fixed && !mentions(all.parts[i], 0, reach)) continue;
    access.condition.parts.push_back(std::move(all.parts[i]));
    isEnforced[sources[i].first] = sources[i].second;
  }
  access.wholeKey = wholeKeyOf(access.condition, keySlots.size());
  access.scansOneRange = hints.rangeScan && access.wholeKey.empty();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    (isEnforced[i] && !access.scansOneRange ? access.enforced : access.residual)
        .push_back(terms[i]);
  }
  return access;
}

}  // namespace bennu
