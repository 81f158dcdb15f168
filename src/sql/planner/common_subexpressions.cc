#include "sql/planner/common_subexpressions.h"

#include <algorithm>

#include "base/expr/evaluator.h"
#include "base/expr/expr_text.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

class RepeatFinder {
 public:
  std::vector<ExprPtr> repeated;

  // Only the first argument of a CASE, AND, OR or COALESCE is evaluated for every row.
  void visit(const ExprPtr& part) {
    constexpr std::size_t maxCompared = 500;
    if (part->isFixed() || comparedSlot(*part) || seen_.size() > maxCompared ||
        !isRepeatable(*part))
      return;
    if (containsExpr(seen_, *part)) {
      if (!containsExpr(repeated, *part)) repeated.push_back(part);
      return;
    }
    seen_.push_back(part);
    const bool branches = part->as<expr::Case>() || part->as<expr::And>() || part->as<expr::Or>() ||
                          part->as<expr::Coalesce>();
    for (const ExprPtr& argument :
         std::span(part->arguments).first(branches ? 1 : part->arguments.size()))
      visit(argument);
  }

 private:
  std::vector<ExprPtr> seen_;
};

// Adds `parts` to the columns of `input`, and makes `expressions` read them from there.
plan::NodePtr computeFirst(plan::NodePtr input, std::span<const ExprPtr> parts,
                           std::span<ExprPtr* const> expressions, IdAllocator& ids) {
  if (parts.empty()) return input;

  std::vector<Slot> output = input->output;
  plan::Project project{std::move(input)};
  for (const Slot& slot : output) project.expressions.push_back(logical::readOf(slot));
  std::vector<ExprPtr> reads;
  for (const ExprPtr& part : parts) {
    project.expressions.push_back(part);
    reads.push_back(
        logical::readOf(output.emplace_back(ids.newSlot(), part->type), describeExpr(*part)));
  }
  for (ExprPtr* expression : expressions) {
    *expression = rewrite(*expression, [&](const ExprPtr& part) -> ExprPtr {
      const auto found = std::ranges::find_if(
          parts, [&](const ExprPtr& each) { return isSameExpr(*each, *part); });
      return found == parts.end() ? nullptr : reads[found - parts.begin()];
    });
  }
  return plan::makeNode(std::move(project), std::move(output));
}

}  // namespace

plan::NodePtr computeCommonParts(plan::NodePtr input, std::span<ExprPtr* const> expressions,
                                 IdAllocator& ids) {
  RepeatFinder finder;
  for (const ExprPtr* expression : expressions) finder.visit(*expression);
  return computeFirst(std::move(input), finder.repeated, expressions, ids);
}

plan::NodePtr computeStrings(plan::NodePtr input, std::span<ExprPtr* const> expressions,
                             IdAllocator& ids) {
  std::vector<ExprPtr> strings;
  for (const ExprPtr* expression : expressions) {
    const Expr& value = **expression;
    if (value.type.physical() == Physical::Bytes && makesStrings(value) && isRepeatable(value) &&
        !containsExpr(strings, value))
      strings.push_back(*expression);
  }
  return computeFirst(std::move(input), strings, expressions, ids);
}

}  // namespace bennu
