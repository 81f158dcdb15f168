#include "execution/executor/operators.h"

#include "base/common/overloaded.h"
#include "execution/aggregate/aggregates.h"
#include "execution/join/joins.h"
#include "execution/pipeline/gather.h"
#include "execution/pipeline/profiling.h"
#include "execution/pipeline/steps.h"
#include "execution/scan/access_paths.h"
#include "execution/scan/scan_source.h"
#include "execution/scan/search_source.h"
#include "execution/sort/sort.h"
#include "execution/suppliers/supplier_scan.h"
#include "execution/window/window.h"

namespace bennu {
namespace {

NodeProfile* profileOf(const plan::Node& node, const ExecutionContext& context) {
  return context.profile ? &(*context.profile)[&node] : nullptr;
}

// A node becomes a pipeline if threads can share its work, and an operator otherwise.
using Built = std::variant<PipelinePtr, OperatorPtr>;

Built build(const plan::Node& node, ExecutionContext& context) {
  NodeProfile* profile = profileOf(node, context);
  const auto asSource = [&](std::unique_ptr<Source> source) -> Built {
    return std::make_unique<Pipeline>(context, profiled(std::move(source), profile));
  };
  const auto asStep = [&](const plan::Node& input, StepMaker step) -> Built {
    PipelinePtr pipeline = buildPipeline(input, context);
    pipeline->addStep(profiled(std::move(step), profile));
    return pipeline;
  };
  const auto asOperator = [&](OperatorPtr built) -> Built {
    return profiled(std::move(built), profile);
  };

  return std::visit(
      Overloaded{
          [&](const plan::Scan& scan) {
            return asSource(
                makeScanSource(scan, node.output, context, profile ? &profile->scan : nullptr));
          },
          [&](const plan::Search& search) { return asSource(makeSearch(search, context)); },
          [&](const plan::Corpus& corpus) { return asOperator(makeCorpus(corpus, context)); },
          [&](const plan::LimitWithTies& limit) {
            return asOperator(
                makeLimitWithTies(limit, buildOperator(*limit.input, context), context));
          },
          [&](const plan::Filter& filter) {
            return asStep(*filter.input, filterStep(filter, node.output, context));
          },
          [&](const plan::Project& project) {
            return asStep(*project.input, projectStep(project, context));
          },
          [&](const plan::Values& values) {
            return asOperator(makeValues(values, node.output, context));
          },
          [&](const plan::Aggregate& aggregate) {
            PipelinePtr input = buildPipeline(*aggregate.input, context);
            return aggregate.isStreaming
                       ? asOperator(makeStreamingAggregate(aggregate, std::move(input)))
                       : asSource(makeHashAggregate(aggregate, std::move(input)));
          },
          [&](const plan::Sort& sort) {
            return asOperator(makeSort(sort, node.output, buildPipeline(*sort.input, context)));
          },
          [&](const plan::Lookup& lookup) {
            return asSource(makeLookup(lookup, buildPipeline(*lookup.input, context)));
          },
          [&](const plan::Combine& combine) {
            if (combine.kind == plan::Combine::Kind::All) {
              std::vector<PipelinePtr> inputs;
              for (const plan::NodePtr& input : combine.inputs)
                inputs.push_back(buildPipeline(*input, context));
              return asSource(makeAppend(std::move(inputs)));
            }
            std::vector<OperatorPtr> inputs;
            for (const plan::NodePtr& input : combine.inputs)
              inputs.push_back(buildOperator(*input, context));
            return asOperator(makeCombine(combine, node.output, std::move(inputs), context));
          },
          [&](const plan::Choice& choice) {
            std::vector<PipelinePtr> paths;
            for (const plan::Path& path : choice.paths)
              paths.push_back(buildPipeline(*path.root, context));
            return asSource(makeChoice(choice, std::move(paths), profile));
          },
          [&](const plan::Join& join) {
            if (!join.isMerge)
              return asSource(makeHashJoin(join, node.output, buildPipeline(*join.probe, context),
                                           buildPipeline(*join.build, context)));
            return asOperator(makeMergeJoin(join, node.output, buildOperator(*join.probe, context),
                                            buildOperator(*join.build, context), context));
          },
          [&](const plan::Apply& apply) {
            return asOperator(makeApply(apply, buildOperator(*apply.input, context), context));
          },
          [&](const plan::Unnest& unnest) {
            return asOperator(makeUnnest(unnest, buildOperator(*unnest.input, context), context));
          },
          [&](const plan::Window& window) {
            return asOperator(makeWindow(window, buildOperator(*window.input, context), context));
          },
          [&](const plan::MaterializedScan& read) {
            return asSource(makeMaterializedScan(read, context));
          },
          [&](const plan::Recursive& recursive) {
            return asOperator(makeRecursive(recursive, node.output,
                                            buildOperator(*recursive.anchor, context),
                                            buildOperator(*recursive.step, context), context));
          },
          [&](const plan::SuppliedRows& rows) {
            return asSource(rows.supplier ? makeSupplierScan(rows, context)
                                          : context.makeSuppliedRows());
          },
          [&](const plan::WorkTableScan& scan) {
            return asOperator(makeWorkTableScan(scan, context));
          },
          [&](const plan::Limit& limit) {
            OperatorPtr input = buildOperator(*limit.input, context);
            if (limit.locking) input = makeLockRows(limit, std::move(input), context);
            return asOperator(makeLimit(limit, std::move(input), context));
          }},
      node.kind);
}

}  // namespace

PipelinePtr buildPipeline(const plan::Node& node, ExecutionContext& context) {
  Built built = build(node, context);
  if (auto* pipeline = std::get_if<PipelinePtr>(&built)) return std::move(*pipeline);
  return std::make_unique<Pipeline>(context, std::get<OperatorPtr>(std::move(built)));
}

OperatorPtr buildOperator(const plan::Node& node, ExecutionContext& context) {
  Built built = build(node, context);
  if (auto* pipeline = std::get_if<PipelinePtr>(&built))
    return makeGather(std::move(*pipeline), node.output);
  return std::get<OperatorPtr>(std::move(built));
}

}  // namespace bennu
