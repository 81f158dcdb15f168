#include "base/expr/expr_text.h"

#include <fmt/format.h>

#include <span>

#include "base/common/overloaded.h"
#include "base/functions/operator_names.h"
#include "base/types/value_text.h"

namespace bennu {
namespace {

constexpr std::size_t maxItemsShown = 20;

using Arguments = std::span<const ExprPtr>;

bool isOperator(const expr::Call& call) {
  const char first = call.function->info.name.front();
  return first < 'A' || first > 'Z';
}

std::string describeOperand(const Expr& operand) {
  const auto* call = operand.as<expr::Call>();
  const bool needsBrackets = operand.as<expr::And>() || operand.as<expr::Or>() ||
                             operand.as<expr::Compare>() || operand.as<expr::Let>() ||
                             (call && isOperator(*call));
  return needsBrackets ? fmt::format("({})", describeExpr(operand)) : describeExpr(operand);
}

std::string join(Arguments items, std::string_view separator,
                 std::string (*describe)(const Expr&) = describeExpr) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += separator;
    if (i == maxItemsShown) return text + "...";
    text += describe(*items[i]);
  }
  return text;
}

std::string describeTerm(const Expr& term) {
  return term.as<expr::Compare>() ? describeExpr(term) : describeOperand(term);
}

std::string describeCall(const expr::Call& call, Arguments arguments) {
  const ScalarInfo& info = call.function->info;
  if (info.name == operators::extra) return describeExpr(*arguments[0]);
  if (info.name == operators::require) arguments = arguments.first(1);
  if (info.volatility == Volatility::PerStatement || call.function->takesZone)
    arguments = arguments.subspan(1);
  if (!isOperator(call)) return fmt::format("{}({})", info.name, join(arguments, ", "));
  const std::string_view name = std::string_view(info.name).substr(info.name.starts_with('~'));
  if (info.name.starts_with('~') && (arguments.size() != 2 || info.name == operators::makeArray))
    return fmt::format("{}({})", name, join(arguments, ", "));
  if (arguments.size() == 1) return info.name + describeOperand(*arguments[0]);
  return join(arguments, fmt::format(" {} ", name), describeOperand);
}

std::string describeCase(Arguments arguments) {
  std::string text = "CASE";
  for (; arguments.size() > 1; arguments = arguments.subspan(2)) {
    text +=
        fmt::format(" WHEN {} THEN {}", describeExpr(*arguments[0]), describeExpr(*arguments[1]));
  }
  return fmt::format("{} ELSE {} END", text, describeExpr(*arguments[0]));
}

// A Let is shown as its body, with the values substituted.
std::string describeLet(Arguments arguments) {
  return describeExpr(*rewrite(arguments.back(), [&](const ExprPtr& part) -> ExprPtr {
    if (const auto* value = part->as<expr::LetValue>()) return arguments[value->index];
    return part->as<expr::Let>() ? part : nullptr;
  }));
}

}  // namespace

std::string_view symbolOf(Comparison comparison) {
  switch (comparison) {
    case Comparison::Equal: return "=";
    case Comparison::NotEqual: return "<>";
    case Comparison::Less: return "<";
    case Comparison::LessOrEqual: return "<=";
    case Comparison::Greater: return ">";
    case Comparison::GreaterOrEqual: break;
  }
  return ">=";
}

std::string describeExpr(const Expr& root) {
  const Arguments arguments = root.arguments;
  return std::visit(
      Overloaded{
          [&](const expr::Constant& node) { return describeValue(node.value, root.type); },
          [](const expr::Column& node) { return node.name; },
          [](const expr::Parameter& node) { return fmt::format(":{}", node.index + 1); },
          [](const expr::StatementTime&) { return std::string("NOW()"); },
          [&](const expr::Convert& node) {
            if (node.cast.mode != CastMode::Explicit) return describeOperand(*arguments[0]);
            return fmt::format("CAST({} AS {})", describeExpr(*arguments[0]), root.type.toSql());
          },
          [&](const expr::Call& node) { return describeCall(node, arguments); },
          [&](const expr::Compare& node) {
            return join(arguments, fmt::format(" {} ", symbolOf(node.comparison)), describeOperand);
          },
          [&](const expr::And&) { return join(arguments, " AND ", describeTerm); },
          [&](const expr::Or&) { return join(arguments, " OR ", describeTerm); },
          [&](const expr::Not&) { return fmt::format("NOT ({})", describeExpr(*arguments[0])); },
          [&](const expr::IsNull&) { return describeOperand(*arguments[0]) + " IS NULL"; },
          [&](const expr::In&) {
            return fmt::format("{} IN ({})", describeOperand(*arguments[0]),
                               join(arguments.subspan(1), ", "));
          },
          [&](const expr::Case&) { return describeCase(arguments); },
          [&](const expr::InRuntimeFilter&) {
            return describeOperand(*arguments[0]) + " IN (JOIN KEYS)";
          },
          [&](const expr::Let&) { return describeLet(arguments); },
          [](const expr::LetValue& node) { return fmt::format("#{}", node.index + 1); },
          [&](const expr::Coalesce&) {
            return fmt::format("COALESCE({})", join(arguments, ", "));
          }},
      root.node);
}

}  // namespace bennu
