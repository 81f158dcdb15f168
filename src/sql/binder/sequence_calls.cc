#include "sql/binder/sequence_calls.h"

#include <algorithm>
#include <utility>

#include "base/functions/closure_function.h"
#include "sql/logical/logical_tree.h"
#include "storage/catalog/sequences.h"

namespace bennu {

ExprPtr SequenceDraws::read(BindContext& context, const ast::SequenceValue& value, ExprPtr count) {
  const OwnedName name{context.owner, context.qualify(value.sequence)};
  const Position at = value.sequence.name.position;
  try {
    context.sequences->require(name);
  } catch (const SQLException& error) {
    throw withPosition(error, at);
  }
  if (value.advances && context.isReadOnly)
    failAt(at, ErrorCode::ReadOnlyConnection, "A ReadOnly connection cannot step a sequence.");

  Draw& draw = draws_[name];
  if (count && draw.count && !isSameExpr(*count, *draw.count)) {
    failAt(at, ErrorCode::BadValueCount, "One row asks {} for two different numbers of values.",
           name.name.toSql());
  }
  if (count) draw.count = std::move(count);
  draw.advances |= value.advances;
  if (!draw.read) {
    draw.read = isForOneRow_
                    ? makeExpr(expr::Parameter{context.parameterCount++}, TypeId::BigInt)
                    : logical::readOf({context.newSlot(), TypeId::BigInt}, name.name.toSql());
  }
  return draw.read;
}

bool SequenceDraws::isReadBy(const Expr& expression) const {
  return std::ranges::any_of(draws_, [&](const auto& each) {
    return logical::readsAnyOf(expression, {*each.second.read->soleSlot});
  });
}

ExprPtr SequenceDraws::drawing(const BindContext& context, const OwnedName& name,
                               const Draw& draw) {
  const auto take = [sequences = context.sequences, name, advances = draw.advances](
                        std::span<const Vector> counts, std::size_t rows, VectorBuffer& out) {
    out.reset(rows);
    const std::span values(out.data<std::int64_t>(), rows);
    if (!advances) return void(std::ranges::fill(values, sequences->current(name)));
    if (counts.empty()) return sequences->next(name, values);
    for (std::int64_t& value : values)
      value = sequences->nextBlock(name, counts[0].isNull(0) ? 0 : counts[0].at<std::int64_t>(0));
  };
  const std::string label =
      (draw.advances ? "NEXT VALUE FOR " : "CURRENT VALUE FOR ") + name.name.toSql();
  const auto function = closureFunction({.name = label, .volatility = Volatility::PerRow}, take);
  return makeExpr(expr::Call{function.get(), function}, TypeId::BigInt,
                  draw.count ? std::vector{draw.count} : std::vector<ExprPtr>());
}

logical::NodePtr SequenceDraws::over(const BindContext& context, logical::NodePtr rows) const {
  if (empty()) return rows;
  std::vector<Computed> values;
  for (const auto& [name, draw] : draws_)
    values.push_back({*draw.read->soleSlot, drawing(context, name, draw)});
  // Whatever threads make the rows, they leave a Limit one batch at a time.
  return logical::extended(logical::makeNode(logical::Limit{std::move(rows)}), values);
}

void SequenceDraws::drawIntoParameters(BindContext& context) const {
  for (const auto& [name, draw] : draws_)
    context.drawnValues.push_back(
        {draw.read->as<expr::Parameter>()->index, drawing(context, name, draw)});
}

}  // namespace bennu
