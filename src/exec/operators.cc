#include "exec/operators.h"

#include "common/overloaded.h"
#include "exec/scan_source.h"
#include "exec/steps.h"

namespace bennu {
namespace {

PipelinePtr buildPipeline(const plan::Node& node, ExecutionContext& context) {
  if (const auto* scan = std::get_if<plan::Scan>(&node.kind)) {
    return std::make_unique<Pipeline>(context, makeScanSource(*scan, context));
  }
  if (const auto* filter = std::get_if<plan::Filter>(&node.kind)) {
    PipelinePtr pipeline = buildPipeline(*filter->input, context);
    pipeline->addStep(filterStep(*filter, node.output, context));
    return pipeline;
  }
  if (const auto* project = std::get_if<plan::Project>(&node.kind)) {
    PipelinePtr pipeline = buildPipeline(*project->input, context);
    pipeline->addStep(projectStep(*project, context));
    return pipeline;
  }
  return std::make_unique<Pipeline>(context, buildOperator(node, context));
}

}  // namespace

OperatorPtr buildOperator(const plan::Node& node, ExecutionContext& context) {
  const auto gathered = [&] { return makeGather(buildPipeline(node, context), node.output); };
  return std::visit(
      Overloaded{
          [&](const plan::Scan&) { return gathered(); },
          [&](const plan::Filter&) { return gathered(); },
          [&](const plan::Project&) { return gathered(); },
          [&](const plan::SystemScan& scan) { return makeSystemScan(scan, context); },
          [&](const plan::Values& values) { return makeValues(values, node.output, context); },
          [&](const plan::Aggregate& aggregate) {
            PipelinePtr input = buildPipeline(*aggregate.input, context);
            return aggregate.isStreaming ? makeStreamingAggregate(aggregate, std::move(input))
                                         : makeHashAggregate(aggregate, std::move(input));
          },
          [&](const plan::Sort& sort) {
            return makeSort(sort, node.output, buildPipeline(*sort.input, context));
          },
          [&](const plan::Limit& limit) {
            return makeLimit(limit, buildOperator(*limit.input, context), context);
          }},
      node.kind);
}

}  // namespace bennu
