// The operators, one for each kind of plan node that is not a step. Each is in a file of its own.
// The plan and the context must outlive them.
#pragma once

#include <span>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/plan.h"

namespace bennu {

// The whole tree for a plan.
[[nodiscard]] OperatorPtr buildOperator(const plan::Node& node, ExecutionContext& context);

[[nodiscard]] PipelinePtr buildPipeline(const plan::Node& node, ExecutionContext& context);

// A pipeline's rows, in its order.
[[nodiscard]] OperatorPtr makeGather(PipelinePtr input, std::span<const Slot> output);
[[nodiscard]] OperatorPtr makeValues(const plan::Values& values, std::span<const Slot> output,
                                     ExecutionContext& context);
[[nodiscard]] OperatorPtr makeSystemScan(const plan::SystemScan& scan, ExecutionContext& context);
[[nodiscard]] OperatorPtr makeMappedScan(const plan::MappedScan& scan, std::span<const Slot> output,
                                         ExecutionContext& context);
[[nodiscard]] std::unique_ptr<Source> makeHashAggregate(const plan::Aggregate& aggregate,
                                                        PipelinePtr input);
[[nodiscard]] OperatorPtr makeStreamingAggregate(const plan::Aggregate& aggregate,
                                                 PipelinePtr input);
[[nodiscard]] OperatorPtr makeSort(const plan::Sort& sort, std::span<const Slot> output,
                                   PipelinePtr input);
[[nodiscard]] std::unique_ptr<Source> makeLookup(const plan::Lookup& lookup, PipelinePtr keys);
[[nodiscard]] OperatorPtr makeCombine(const plan::Combine& combine, std::span<const Slot> output,
                                      std::vector<OperatorPtr> inputs, ExecutionContext& context);
[[nodiscard]] std::unique_ptr<Source> makeAppend(std::vector<PipelinePtr> inputs);
[[nodiscard]] std::unique_ptr<Source> makeHashJoin(const plan::Join& join,
                                                   std::span<const Slot> output, PipelinePtr probe,
                                                   PipelinePtr build);
[[nodiscard]] OperatorPtr makeMergeJoin(const plan::Join& join, std::span<const Slot> output,
                                        OperatorPtr probe, OperatorPtr build,
                                        ExecutionContext& context);
[[nodiscard]] OperatorPtr makeWindow(const plan::Window& window, OperatorPtr input,
                                     ExecutionContext& context);
[[nodiscard]] std::unique_ptr<Source> makeMaterializedScan(const plan::MaterializedScan& read,
                                                           ExecutionContext& context);
[[nodiscard]] OperatorPtr makeRecursive(const plan::Recursive& recursive,
                                        std::span<const Slot> output, OperatorPtr anchor,
                                        OperatorPtr step, ExecutionContext& context);
[[nodiscard]] OperatorPtr makeWorkTableScan(const plan::WorkTableScan& scan,
                                            ExecutionContext& context);
// `profile` may be null.
[[nodiscard]] std::unique_ptr<Source> makeChoice(const plan::Choice& choice,
                                                 std::vector<PipelinePtr> paths,
                                                 NodeProfile* profile);
[[nodiscard]] OperatorPtr makeLimit(const plan::Limit& limit, OperatorPtr input,
                                    ExecutionContext& context);

}  // namespace bennu
