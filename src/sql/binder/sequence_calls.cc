#include "sql/binder/sequence_calls.h"

#include <algorithm>
#include <utility>

#include "base/common/bytes.h"
#include "base/functions/closure_function.h"
#include "sql/binder/privileges.h"
#include "sql/logical/logical_tree.h"
#include "storage/catalog/current_values.h"
#include "storage/catalog/sequences.h"

namespace bennu {

ExprPtr SequenceCalls::read(BindContext& context, const ast::SequenceValue& value, ExprPtr count) {
  const OwnedName name{context.owner, context.qualifySequence(value.sequence)};
  const Position at = value.sequence.name.position;
  SequencePtr sequence;
  try {
    sequence = context.sequences->resolve(context.catalog, name);
  } catch (const SQLException& error) {
    throw withPosition(error, at);
  }
  if (value.advances && context.isReadOnly)
    failAt(at, ErrorCode::ReadOnlyConnection,
           "A read-only connection or transaction cannot step a sequence.");

  requirePrivileges(context, context.catalog.detailsOfSequence(sequence->name()), privileges::usage,
                    name.name.toSql(), at);
  SequenceCall& sequenceCall = sequenceCalls_[name];
  sequenceCall.sequence = std::move(sequence);
  sequenceCall.currentValues = context.currentValues;
  if (count && sequenceCall.count && !isSameExpr(*count, *sequenceCall.count)) {
    failAt(at, ErrorCode::BadValueCount, "One row asks {} for two different numbers of values.",
           name.name.toSql());
  }
  if (count) sequenceCall.count = std::move(count);
  sequenceCall.advances |= value.advances;
  if (!sequenceCall.read) {
    sequenceCall.read =
        isForOneRow_ ? makeExpr(expr::Parameter{context.parameterCount++}, TypeId::BigInt)
                     : logical::readOf({context.newSlot(), TypeId::BigInt}, name.name.toSql());
  }
  return sequenceCall.read;
}

bool SequenceCalls::isReadBy(const Expr& expression) const {
  return std::ranges::any_of(sequenceCalls_, [&](const auto& each) {
    return logical::readsAnyOf(expression, {*each.second.read->soleSlot});
  });
}

ExprPtr SequenceCalls::makeSequenceCall(const OwnedName& name, const SequenceCall& sequenceCall) {
  const auto take = [sequence = sequenceCall.sequence, current = sequenceCall.currentValues,
                     advances = sequenceCall.advances](std::span<const Vector> counts,
                                                       std::size_t rows, VectorBuffer& out) {
    out.reset(rows);
    const std::span values(out.data<std::int64_t>(), rows);
    if (!advances) return void(std::ranges::fill(values, current->get(sequence)));
    if (counts.empty()) {
      sequence->next(values);
      return current->set(sequence, values.back());
    }
    const std::int64_t count = counts[0].isNull(0) ? 0 : counts[0].at<std::int64_t>(0);
    for (std::int64_t& value : values) value = sequence->nextBlock(count);
    current->set(sequence, static_cast<std::int64_t>(values.back() +
                                                     Int128{count - 1} * sequence->increment()));
  };
  const std::string label =
      (sequenceCall.advances ? "NEXT VALUE FOR " : "CURRENT VALUE FOR ") + name.name.toSql();
  const auto function = closureFunction({.name = label, .volatility = Volatility::PerRow}, take);
  return makeExpr(expr::Call{function.get(), function}, TypeId::BigInt,
                  sequenceCall.count ? std::vector{sequenceCall.count} : std::vector<ExprPtr>());
}

logical::NodePtr SequenceCalls::over(logical::NodePtr rows) const {
  if (empty()) return rows;
  std::vector<Computed> values;
  for (const auto& [name, sequenceCall] : sequenceCalls_)
    values.push_back({*sequenceCall.read->soleSlot, makeSequenceCall(name, sequenceCall)});
  // A Limit emits one batch at a time, however many threads produce its input.
  return logical::extended(logical::makeNode(logical::Limit{std::move(rows)}), values);
}

void SequenceCalls::bindToParameters(BindContext& context) const {
  for (const auto& [name, sequenceCall] : sequenceCalls_)
    context.sequenceParameters.push_back(
        {sequenceCall.read->as<expr::Parameter>()->index, makeSequenceCall(name, sequenceCall)});
}

}  // namespace bennu
