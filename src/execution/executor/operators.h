// Builds the operators of a plan. It also declares the operators that have no folder of their own.
// The plan and the context must outlive them.
#pragma once

#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

// These functions build the whole tree for `node`, as an operator or as a pipeline.
[[nodiscard]] OperatorPtr buildOperator(const plan::Node& node, ExecutionContext& context);

[[nodiscard]] PipelinePtr buildPipeline(const plan::Node& node, ExecutionContext& context);

[[nodiscard]] OperatorPtr makeValues(const plan::Values& values, std::span<const Slot> output,
                                     ExecutionContext& context);
[[nodiscard]] std::unique_ptr<Source> makeAppend(std::vector<PipelinePtr> inputs);
[[nodiscard]] std::unique_ptr<Source> makeMaterializedScan(const plan::MaterializedScan& read,
                                                           ExecutionContext& context);
[[nodiscard]] OperatorPtr makeRecursive(const plan::Recursive& recursive,
                                        std::span<const Slot> output, OperatorPtr anchor,
                                        OperatorPtr step, ExecutionContext& context);
[[nodiscard]] OperatorPtr makeWorkTableScan(const plan::WorkTableScan& scan,
                                            ExecutionContext& context);
[[nodiscard]] OperatorPtr makeUnnest(const plan::Unnest& unnest, OperatorPtr input,
                                     ExecutionContext& context);
[[nodiscard]] OperatorPtr makeApply(const plan::Apply& apply, OperatorPtr input,
                                    ExecutionContext& context);
// Locks the rows that reach a Limit that has `locking`.
[[nodiscard]] OperatorPtr makeLockRows(const plan::Limit& limit, OperatorPtr input,
                                       ExecutionContext& context);
[[nodiscard]] OperatorPtr makeLimitWithTies(const plan::LimitWithTies& limit, OperatorPtr input,
                                            ExecutionContext& context);
[[nodiscard]] OperatorPtr makeLimit(const plan::Limit& limit, OperatorPtr input,
                                    ExecutionContext& context);

}  // namespace bennu
