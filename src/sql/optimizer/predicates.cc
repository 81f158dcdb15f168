#include "sql/optimizer/predicates.h"

#include <absl/strings/ascii.h>
#include <algorithm>

#include "base/functions/operator_names.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using namespace logical;

// The searches below take quadratic time, so they skip conditions that are larger than this.
constexpr std::size_t maxTerms = 200;

// A function that has a name is taken to reject some values, unless it is listed here.
bool acceptsAllValues(const ScalarFunction& function) {
  constexpr auto total = std::to_array<std::string_view>({"ABS",
                                                          "ADD_MONTHS",
                                                          "ARRAY_LENGTH",
                                                          "CEIL",
                                                          "CEILING",
                                                          "CHARACTER_LENGTH",
                                                          "CHAR_LENGTH",
                                                          "DAY",
                                                          "DAYOFMONTH",
                                                          "DAYOFWEEK",
                                                          "DAYOFYEAR",
                                                          "FLOOR",
                                                          "HOUR",
                                                          "INSTR",
                                                          "LENGTH",
                                                          "LOWER",
                                                          "LTRIM",
                                                          "MATCH",
                                                          "MD5",
                                                          "MINUTE",
                                                          "MONTH",
                                                          "OCTET_LENGTH",
                                                          "QUARTER",
                                                          "REGEXP_LIKE",
                                                          "REGEXP_REPLACE",
                                                          "REGEXP_SUBSTR",
                                                          "REPLACE",
                                                          "REVERSE",
                                                          "ROUND",
                                                          "RTRIM",
                                                          "SECOND",
                                                          "SIGN",
                                                          "SUBSTR",
                                                          "SUBSTRING",
                                                          "TO_CHAR",
                                                          "TRIM",
                                                          "TRUNC",
                                                          "UPPER",
                                                          "WEEK",
                                                          "YEAR"});
  const std::string& name = function.info.name;
  if (!absl::ascii_isalpha(name.front())) return name != operators::isOneRow;
  return function.origin == Dialect::Phoenix && std::ranges::count(total, name) > 0;
}

bool isSafeAnywhere(const Expr& term) { return isRepeatable(term) && !rejectsSomeValues(term); }

DataType typeOfColumn(const Expr& operand) {
  return operand.as<expr::Column>() ? operand.type : operand.arguments[0]->type;
}

bool isPlainColumn(const Expr& operand) {
  return comparedSlot(operand) && typeOfColumn(operand).physical() == operand.type.physical();
}

bool comparesWithConstants(const Expr& term) {
  if (!term.as<expr::Compare>() && !term.as<expr::In>() && !term.as<expr::InRuntimeFilter>())
    return false;
  return isPlainColumn(*term.arguments[0]) &&
         std::ranges::all_of(std::span(term.arguments).subspan(1),
                             [](const ExprPtr& each) { return each->isFixed(); });
}

bool isSameButForColumn(const Expr& one, const Expr& other) {
  if (one.arguments.size() != other.arguments.size()) return false;
  Expr renamed = one;
  renamed.arguments[0] = other.arguments[0];
  return isSameExpr(renamed, other);
}

void factor(const ExprPtr& disjunction, std::vector<ExprPtr>& terms) {
  std::vector<std::vector<ExprPtr>> alternatives;
  for (const ExprPtr& each : disjunction->arguments) alternatives.push_back(conjunctsOf(each));
  std::vector<ExprPtr> common = alternatives.front();
  if (common.size() > maxTerms) common.clear();
  std::erase_if(common, [&](const ExprPtr& term) {
    return !isSafeAnywhere(*term) || !std::ranges::all_of(alternatives, [&](const auto& its) {
      return containsExpr(its, *term);
    });
  });
  if (common.empty()) return terms.push_back(disjunction);

  std::vector<ExprPtr> rest;
  for (std::vector<ExprPtr>& its : alternatives) {
    std::erase_if(its, [&](const ExprPtr& term) { return containsExpr(common, *term); });
    rest.push_back(makeAnd(std::move(its)));
  }
  std::ranges::copy(common, std::back_inserter(terms));
  std::ranges::copy(conjunctsOf(makeOr(std::move(rest))), std::back_inserter(terms));
}

}  // namespace

bool isEquality(const Expr& term) {
  if (const auto* compare = term.as<expr::Compare>())
    return compare->comparison == Comparison::Equal;
  return term.as<expr::Call>() && term.as<expr::Call>()->function->info.name == operators::same;
}

std::optional<KeyPair> asKeyPair(const ExprPtr& term, const std::set<SlotId>& one,
                                 const std::set<SlotId>& other) {
  if (!isEquality(*term) || term->dependence == Dependence::Volatile) return std::nullopt;
  KeyPair pair{term->arguments[0], term->arguments[1], !term->as<expr::Compare>()};
  if (pair.one->isFixed() || pair.other->isFixed()) return std::nullopt;
  if (!readsOnly(*pair.one, one)) std::swap(pair.one, pair.other);
  return readsOnly(*pair.one, one) && readsOnly(*pair.other, other) ? std::optional(pair)
                                                                    : std::nullopt;
}

bool rejectsSomeValues(const Expr& value) {
  if (value.isFixed()) return false;
  if (const auto* convert = value.as<expr::Convert>();
      convert && convert->cast.mode != CastMode::Widening)
    return true;
  if (const auto* call = value.as<expr::Call>()) {
    const std::string& name = call->function->info.name;
    const bool divides = name == "/" || name == "%" || name == "MOD";
    if (divides ? !value.arguments[1]->isFixed() : !acceptsAllValues(*call->function)) return true;
  }
  return std::ranges::any_of(value.arguments,
                             [](const ExprPtr& each) { return rejectsSomeValues(*each); });
}

bool equatesColumns(const Expr& term) {
  if (!isEquality(term) || !isPlainColumn(*term.arguments[0]) || !isPlainColumn(*term.arguments[1]))
    return false;
  const DataType one = typeOfColumn(*term.arguments[0]);
  const DataType other = typeOfColumn(*term.arguments[1]);
  return (one.isIntegral() && other.isIntegral()) ||
         (one.id == other.id && (one.id == TypeId::Varchar || one == other));
}

std::vector<ExprPtr> factorCommonTerms(std::span<const ExprPtr> terms) {
  std::vector<ExprPtr> factored;
  for (const ExprPtr& term : terms)
    term->as<expr::Or>() ? factor(term, factored) : factored.push_back(term);
  return factored;
}

ExprPtr impliedBy(const Expr& disjunction, const std::set<SlotId>& slots) {
  if (!disjunction.as<expr::Or>()) return nullptr;
  std::vector<ExprPtr> alternatives;
  for (const ExprPtr& alternative : disjunction.arguments) {
    std::vector<ExprPtr> own;
    for (const ExprPtr& term : conjunctsOf(alternative)) {
      const bool isOwn = readsOnly(*term, slots) && isSafeAnywhere(*term);
      if (ExprPtr implied = isOwn ? term : impliedBy(*term, slots))
        own.push_back(std::move(implied));
    }
    if (own.empty()) return nullptr;
    alternatives.push_back(makeAnd(std::move(own)));
  }
  return makeOr(std::move(alternatives));
}

std::vector<ExprPtr> carriedAcross(std::span<const ExprPtr> equalities,
                                   std::span<const ExprPtr> terms) {
  std::vector<ExprPtr> known;
  std::ranges::copy_if(terms, std::back_inserter(known),
                       [](const ExprPtr& term) { return comparesWithConstants(*term); });
  const auto given = std::ssize(known);
  for (std::size_t i = 0;
       i < known.size() && known.size() < maxTerms && equalities.size() < maxTerms; ++i) {
    for (const ExprPtr& equality : equalities) {
      if (!equatesColumns(*equality)) continue;
      for (const int side : {0, 1}) {
        if (comparedSlot(*equality->arguments[side]) != comparedSlot(*known[i]->arguments[0]))
          continue;
        std::vector<ExprPtr> arguments = known[i]->arguments;
        arguments[0] = equality->arguments[1 - side];
        const auto isSame = [&](const ExprPtr& each) {
          return comparedSlot(*each->arguments[0]) == comparedSlot(*arguments[0]) &&
                 isSameButForColumn(*each, *known[i]);
        };
        if (std::ranges::none_of(known, isSame))
          known.push_back(makeExpr(known[i]->node, TypeId::Boolean, std::move(arguments)));
      }
    }
  }
  return {known.begin() + given, known.end()};
}

}  // namespace bennu
