#include "sql/planner/search_matching.h"

#include <algorithm>

#include "base/common/text.h"
#include "base/functions/operator_names.h"
#include "base/functions/registry.h"
#include "base/search/analyzer.h"

namespace bennu {
namespace {

// Takes off the conversions that leave a value's terms as they are.
const Expr* withoutWidening(const Expr& value) {
  if (!value.as<expr::Convert>()) return &value;
  const Expr& operand = *value.arguments.front();
  const DataType from = operand.type.scalarType();
  const DataType to = value.type.scalarType();
  const bool keepsText = to.id == TypeId::Varchar && to.length <= 0 &&
                         (to.domain == Domain::None || to.domain == Domain::Varchar) &&
                         (from.id == TypeId::Varchar || (from.isText() && !value.type.isArray()));
  const bool keepsTerms = keepsText || (from.isIntegral() && to.isIntegral() && from.id <= to.id) ||
                          (from.isJson() && to.isJson() && !value.type.isArray());
  return keepsTerms && operand.type.isArray() == value.type.isArray() ? withoutWidening(operand)
                                                                      : &value;
}

const Index* findIndexOn(const IndexMatcher& matcher, const Expr& value, IndexKind kind,
                         std::string_view analyzer) {
  const auto found = std::ranges::find_if(matcher.searchable(), [&](const Index* index) {
    const ExprPtr indexed = matcher.expandIndexedExpressions(
        matcher.read(matcher.get().table->column(index->layout.key.front().column)));
    return index->kind == kind && text::equalsIgnoringCase(index->analyzer, analyzer) &&
           isSameExpr(*withoutWidening(*indexed), *withoutWidening(value));
  });
  return found == matcher.searchable().end() ? nullptr : *found;
}

std::optional<std::string_view> constantTextOf(const Expr& expression) {
  const auto* constant = expression.as<expr::Constant>();
  return constant && !constant->value.isNull()
             ? std::optional(constant->value.as<std::string_view>())
             : std::nullopt;
}

std::optional<plan::SearchCondition> findSearch(const IndexMatcher& matcher, const Expr& term) {
  using enum plan::SearchCondition::Kind;
  const std::vector<ExprPtr>& arguments = term.arguments;
  const auto searchIn =
      [&](std::size_t column,
          plan::SearchCondition::Kind kind) -> std::optional<plan::SearchCondition> {
    const Index* index = findIndexOn(matcher, *arguments[column], IndexKind::Inverted, "");
    if (!index || !arguments[1 - column]->isFixed()) return std::nullopt;
    return plan::SearchCondition{index, kind, arguments[1 - column]};
  };
  if (isCallOf(term, operators::match)) return findTextSearch(matcher, arguments);
  if (isCallOf(term, operators::anyElement) && constantTextOf(*arguments[2]) == "=")
    return searchIn(1, HasElement);
  if (isCallOf(term, "@>")) return searchIn(0, Contains);
  if (isCallOf(term, "<@")) return searchIn(1, Contains);
  if (isCallOf(term, "&&")) return searchIn(arguments[0]->isFixed() ? 1 : 0, Overlaps);
  return std::nullopt;
}

}  // namespace

bool isCallOf(const Expr& expression, std::string_view function) {
  const auto* call = expression.as<expr::Call>();
  // A user's function may have the same name.
  return call &&
         std::ranges::any_of(FunctionRegistry::builtIn().findScalar(function),
                             [&](const ScalarFunction& each) { return &each == call->function; });
}

std::optional<plan::SearchCondition> findTextSearch(const IndexMatcher& matcher,
                                                    std::span<const ExprPtr> arguments) {
  const std::optional<std::string_view> analyzer =
      arguments.size() > 2 ? constantTextOf(*arguments[2]) : Analyzer::standard;
  const Index* index =
      analyzer ? findIndexOn(matcher, *arguments[0], IndexKind::Fulltext, *analyzer) : nullptr;
  if (!index || !arguments[1]->isFixed()) return std::nullopt;
  return plan::SearchCondition{index, plan::SearchCondition::Kind::Match, arguments[1]};
}

std::vector<plan::SearchCondition> findSearches(const IndexMatcher& matcher, const ExprPtr& term) {
  constexpr std::size_t maxSearches = 64;
  const std::span<const ExprPtr> alternatives =
      term->as<expr::Or>() ? std::span(term->arguments) : std::span(&term, 1);
  if (alternatives.size() > maxSearches) return {};
  std::vector<plan::SearchCondition> searches;
  for (const ExprPtr& alternative : alternatives) {
    std::optional<plan::SearchCondition> search = findSearch(matcher, *alternative);
    if (!search) return {};
    searches.push_back(std::move(*search));
  }
  return searches;
}

}  // namespace bennu
