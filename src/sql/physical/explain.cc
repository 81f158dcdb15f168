#include "sql/physical/explain.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "base/common/clock.h"
#include "base/expr/expr_text.h"
#include "sql/physical/row_counts.h"
#include "sql/physical/scan_keys_builder.h"
#include "storage/codec/key_navigation.h"
#include "storage/scan/file_walk.h"
#include "storage/scan/scan_estimate.h"

namespace bennu {
namespace {

std::string describeAll(std::span<const ExprPtr> expressions) {
  std::vector<std::string> texts;
  for (const ExprPtr& expression : expressions) texts.push_back(describeExpr(*expression));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

// Names the kind of scan that `keys` calls for, in Phoenix's words.
std::string describePath(const KeySet& keys, const RowLayout& layout) {
  if (keys.isEmpty()) return "DEGENERATE SCAN";
  if (keys.isEverything()) return "FULL SCAN";
  if (const auto points = countPoints(keys, layout.key.size(), StoreScan::maxLookups)) {
    return fmt::format("POINT LOOKUP ON {} KEY{}", *points, *points == 1 ? "" : "S");
  }
  // A list of values is reported as a skip scan even if the values happen to be adjacent.
  const KeySet* rest = &keys;
  while (!rest->isEverything() && rest->intervals().size() == 1) rest = &rest->intervals()[0].rest;
  const bool isList =
      !rest->isEverything() && std::ranges::all_of(rest->intervals(), [](const auto& each) {
        return each.isPoint() && each.rest.isEverything();
      });
  if (!isList && isOneRange(keys)) return "RANGE SCAN";

  constexpr std::size_t maxCounted = 100'000;
  std::size_t spans = 0;
  const bool isComplete =
      forEachSpan(keys, [&](const KeySpan&, bool) { return ++spans < maxCounted; });
  return fmt::format("SKIP SCAN ON {}{} RANGE{}", spans, isComplete ? "" : "+",
                     spans == 1 ? "" : "S");
}

// Walks a plan and writes the lines for each node after the lines for its input.
class Explainer {
 public:
  Explainer(const CatalogVersion& version, const RunValues& run, const Profile* profile)
      : version_(version), run_(run), profile_(profile) {}

  Explanation finish() { return std::move(explanation_); }

  void add(const plan::Node& node) {
    std::visit(
        [&](const auto& kind) {
          addInputs(node, kind);
          const std::size_t first = explanation_.lines.size();
          describe(kind);
          if (profile_ && first < explanation_.lines.size()) addProfile(node, first);
        },
        node.kind);
    if (const auto* join = std::get_if<plan::Join>(&node.kind)) addIndented(*join->build, 2);
    if (const auto* recursive = std::get_if<plan::Recursive>(&node.kind))
      addIndented(*recursive->step, 2);
    if (const auto* apply = std::get_if<plan::Apply>(&node.kind)) {
      hasValues_ = false;
      addIndented(*apply->subquery, 2);
      hasValues_ = true;
    }
  }

  void addNested(const std::string& heading, const plan::Node& node) {
    line("{}", heading);
    addIndented(node, 1);
    isAtSource_ = true;
  }

 private:
  template <typename Kind>
  void addInputs(const plan::Node& /*node*/, [[maybe_unused]] const Kind& kind) {
    if constexpr (requires { kind.input; }) add(*kind.input);
  }

  void addIndented(const plan::Node& node, std::size_t levels) {
    isAtSource_ = true;
    depth_ += levels;
    add(node);
    depth_ -= levels;
    isAtSource_ = false;
  }

  void addInputs(const plan::Node& /*node*/, const plan::Join& join) { add(*join.probe); }
  void addInputs(const plan::Node& /*node*/, const plan::Recursive& recursive) {
    add(*recursive.anchor);
  }

  void addInputs(const plan::Node& /*node*/, const plan::Combine& combine) {
    for (const plan::NodePtr& input : combine.inputs) {
      isAtSource_ = true;
      add(*input);
    }
    isAtSource_ = true;
  }

  void addInputs(const plan::Node& node, const plan::Choice& choice) {
    // A profiled Choice may never have run: a join with an empty build side can skip its probe
    // side.
    const bool hasRun = profile_ && !profile_->at(&node).pathChoice.estimates.empty();
    if (!hasValues_)
      return add(*choice.paths[hasRun ? profile_->at(&node).pathChoice.path : 0].root);
    const PathChoice pathChoice = hasRun
                                      ? profile_->at(&node).pathChoice
                                      : PathChooser(choice, run_).choose(version_, Cancellation());
    add(*choice.paths[pathChoice.path].root);
    pathChoice_ = pathChoice;
  }

  // Appends a line. A source of rows is not indented, and the operators that process its rows are
  // indented below it.
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    const std::string indent(4 * (depth_ + (std::exchange(isAtSource_, false) ? 0 : 1)), ' ');
    explanation_.lines.push_back({indent + fmt::format(format, std::forward<Args>(args)...)});
  }

  void addProfile(const plan::Node& node, std::size_t firstLine) {
    const NodeProfile& profile = profile_->at(&node);
    explanation_.lines[firstLine].profile = &profile;
    if (profile.spilledBytes > 0) line("SPILLED {} BYTES", profile.spilledBytes.load());
    const ScanCounts& counts = profile.scan;
    if (counts.rowGroupsSkipped + counts.rowGroupsRead > 0)
      line("ROW GROUPS: {} SKIPPED, {} READ", counts.rowGroupsSkipped.load(),
           counts.rowGroupsRead.load());
    if (counts.chunksSkipped + counts.chunksFromSegments + counts.chunksFromRows == 0) return;
    line("CHUNKS: {} SKIPPED, {} FROM SEGMENTS, {} FROM ROWS; PATCH ROWS: {}",
         counts.chunksSkipped.load(), counts.chunksFromSegments.load(),
         counts.chunksFromRows.load(), counts.patchRows.load());
  }

  void describe(const plan::Scan& scan) {
    const RowLayout& layout = scan.layout();
    if (!hasValues_)
      return describeKeys(scan, scan.access.wholeKey.empty() ? "RANGE SCAN" : "POINT LOOKUP", "");
    const ScanKeys wanted = ScanKeysBuilder(scan, run_).keys();
    if (!scan.table->hasStore())
      return line("{} OVER {}", describePath(wanted.keys, layout), scan.table->name.toString());
    const bool isLookup =
        countPoints(wanted.keys, layout.key.size(), StoreScan::maxLookups).has_value();
    const char* threads = scan.isSerial ? "SERIAL " : "PARALLEL ";
    describeKeys(scan, describePath(wanted.keys, layout), isLookup ? "" : threads);
    scan.table->hasRowStore() ? describeRowStore(scan, wanted)
                              : describeFiles(*scan.table, wanted.keys);
  }

  void describeKeys(const plan::Scan& scan, std::string_view path, std::string_view threads) {
    const QualifiedName name = scan.index ? scan.table->nameOf(*scan.index).name : scan.table->name;
    line("{}{}{} OVER {}", threads, scan.options.direction == Direction::Backward ? "REVERSE " : "",
         path, name.toString());
    if (!scan.access.enforced.empty())
      line("KEYS WHERE {}", describeExpr(*makeAnd(scan.access.enforced)));
    for (const KeyCondition& part : scan.access.condition.parts) {
      if (part.kind == KeyCondition::Kind::InRuntimeFilter)
        line("DYNAMIC FILTER BY {}", describeExpr(*part.values[0]));
    }
  }

  void describeRowStore(const plan::Scan& scan, const ScanKeys& wanted) {
    const RowLayout& layout = scan.layout();
    const KeySet& keys = wanted.keys;
    const bool isLookup = countPoints(keys, layout.key.size(), StoreScan::maxLookups).has_value();
    if (layout.ranges) describeRanges(scan, wanted);
    if (layout.saltBuckets > 1 && !isLookup && !soleSaltOf(keys, layout)) {
      line("{} {} SALT BUCKETS", scan.options.isOrdered ? "MERGE SORT OF" : "IN EACH OF",
           layout.saltBuckets);
    }
    const std::shared_ptr<const Guideposts> guideposts = version_.store(layout).guideposts();
    if (std::optional<DataSize> estimate = estimateScan(*guideposts, layout, wanted)) {
      if (!scan.index && !isLookup) estimate->rows += estimateArchives(layout, wanted).rows;
      addEstimate(*estimate, guideposts->summary().collectedAt);
    }
  }

  void addEstimate(const DataSize& estimate, std::int64_t time) {
    explanation_.estimate = explanation_.estimate.value_or(DataSize()) + estimate;
    explanation_.estimatedAt = time;
  }

  void describeRanges(const plan::Scan& scan, const ScanKeys& wanted) {
    const Ranges& ranges = *scan.layout().ranges;
    const std::vector<std::size_t> positions =
        rangesOverlapping(ranges, wanted.keys.isEmpty() ? wanted.keys : wanted.rangeValues);
    const auto archived = std::ranges::count_if(positions, [&](std::size_t position) {
      return !scan.index && ranges.list[position].isArchived;
    });
    line("PARTITIONS {} OF {}{}", positions.size(), ranges.list.size(),
         archived > 0 ? fmt::format(", {} ARCHIVED", archived) : "");
  }

  void describeFiles(const Table& table, const KeySet& keys) {
    Store& store = version_.store(table.layout);
    const std::vector<FileRecord> all = listFilesOf(table, {&table.layout, &store}, Cancellation());
    const std::vector<FileRecord> read = filesAmong(all, table.layout, keys);
    if (!table.partitionKey().empty())
      line("PARTITIONS {} OF {}", countPartitions(read), countPartitions(all));
    line("PARQUET FILES {} OF {}", read.size(), all.size());

    const Guideposts::Summary counted = store.guideposts()->summary();
    DataSize dataSize;
    for (const FileRecord& record : read) dataSize = dataSize + DataSize{record.rows, record.bytes};
    if (table.is<ParquetTable>()) return addEstimate(dataSize, wallClockMillis());
    const double share = static_cast<double>(dataSize.bytes) /
                         static_cast<double>(std::max<std::uint64_t>(counted.total.bytes, 1));
    addEstimate({static_cast<std::uint64_t>(share * static_cast<double>(counted.total.rows)),
                 dataSize.bytes},
                counted.collectedAt);
  }

  void describe(const plan::Search& search, std::string_view verb = "SEARCH") {
    const plan::Scan& rows = search.rows;
    line("{} {} FOR {}{}", verb, rows.table->nameOf(*search.condition.index).name.toString(),
         describeExpr(*search.condition.argument), search.corpus ? " BY RANK" : "");
    if (!rows.access.enforced.empty())
      line("NEAR KEYS WHERE {}", describeExpr(*makeAnd(rows.access.enforced)));
  }
  void describe(const plan::Corpus& corpus) { describe(corpus.search, "COUNT IN"); }
  void describe(const plan::LimitWithTies& limit) {
    line("{} ROW LIMIT WITH TIES", countsOf(limit.limitOffset, run_).end());
  }

  void describe(const plan::Lookup& lookup) {
    line("LOOK UP ROWS IN {}", lookup.table->name.toString());
  }

  void describe(const plan::Combine& combine) {
    constexpr auto names =
        std::to_array({"ALL THE ROWS", "UNION OF THE KEYS", "INTERSECTION OF THE KEYS"});
    line("{} OF THE {} INPUTS ABOVE", names.at(static_cast<std::size_t>(combine.kind)),
         combine.inputs.size());
  }

  void describe(const plan::Choice& choice) {
    if (!hasValues_) return line("CHOSEN FROM {} PATHS FOR EACH ROW", choice.paths.size());
    const PathEstimate& chosen = pathChoice_.estimates[pathChoice_.path];
    PathEstimate next{.nanos = std::numeric_limits<double>::infinity()};
    for (const PathEstimate& other : pathChoice_.estimates) {
      if (&other != &chosen && other.nanos < next.nanos) next = other;
    }
    line(
        "CHOSEN FROM {} PATHS: ESTIMATED ROWS {:.0f}, ESTIMATED COST {:.0f}; NEXT BEST COST "
        "{}{:.0f}",
        pathChoice_.estimates.size(), chosen.rows, chosen.nanos / 1000,
        next.isLowerBound ? ">= " : "", next.nanos / 1000);
  }

  void describe(const plan::Join& join) { line("{} WITH", join.description); }
  void describe(const plan::Unnest& /*unnest*/) { line("UNNEST"); }
  void describe(const plan::Apply& apply) {
    std::vector<std::string> arguments;
    for (const ExprPtr& argument : apply.arguments)
      arguments.push_back(fmt::format(":{} = {}", apply.firstParameter + arguments.size() + 1,
                                      describeExpr(*argument)));
    line("FOR EACH ROW, WITH {}, RUN", fmt::join(arguments, ", "));
  }

  void describe(const plan::MaterializedScan& read) {
    line("SCAN MATERIALIZED SUBQUERY {}", read.id);
  }
  void describe(const plan::WorkTableScan& /*scan*/) { line("SCAN WORK TABLE"); }
  void describe(const plan::SuppliedRows& rows) {
    line("READ {}", rows.supplier ? rows.supplier->name : "THE FILES");
  }
  void describe(const plan::Recursive& recursive) {
    line("RECURSIVE UNION{} WITH", recursive.isDistinct ? "" : " ALL");
  }

  void describe(const plan::Window& window) {
    std::vector<std::string_view> names;
    for (const WindowCall& call : window.calls) names.push_back(call.name);
    line("WINDOW [{}]", fmt::join(names, ", "));
  }

  void describe(const plan::Values& values) {
    line("{} ROW{} OF VALUES", values.rows.size(), values.rows.size() == 1 ? "" : "S");
  }

  void describe(const plan::Filter& filter) {
    line("FILTER BY {}", describeExpr(*filter.condition));
  }

  void describe(const plan::Project& project) {
    std::vector<ExprPtr> computed = project.expressions;
    std::erase_if(computed,
                  [](const ExprPtr& each) { return each->as<expr::Column>() != nullptr; });
    if (!computed.empty()) line("COMPUTE {}", describeAll(computed));
  }

  void describe(const plan::Aggregate& aggregate) {
    if (aggregate.keys.empty()) return line("AGGREGATE INTO SINGLE ROW");
    line("AGGREGATE INTO {}DISTINCT ROWS BY {}", aggregate.isStreaming ? "ORDERED " : "",
         describeAll(aggregate.keys));
  }

  void describe(const plan::Sort& sort) {
    std::vector<std::string> keys;
    for (const SortKey& key : sort.keys) {
      keys.push_back(key.name + (key.isDescending ? " DESC" : "") +
                     (key.nullsLast ? " NULLS LAST" : ""));
    }
    const RowCounts counts = countsOf(sort.limitOffset, run_);
    const std::string top = counts.limit && !sort.limitOffset.isOnlyHint
                                ? fmt::format("TOP {} ROWS ", counts.end())
                                : "";
    line("{}SORTED BY [{}]", top, fmt::join(keys, ", "));
  }

  void describe(const plan::Limit& limit) {
    const RowCounts counts = countsOf(limit.limitOffset, run_);
    for (std::size_t i = 0; limit.locking && i < limit.locking->targets.size(); ++i) {
      line("LOCK ROWS OF {} FOR {}", limit.locking->targets[i].table->name.toString(),
           limit.locking->mode == LockMode::Shared ? "SHARE" : "UPDATE");
    }
    if (counts.offset > 0) line("OFFSET {}", counts.offset);
    if (counts.limit) line("{} ROW LIMIT", *counts.limit);
  }

  const CatalogVersion& version_;
  const RunValues& run_;
  const Profile* profile_;
  Explanation explanation_;
  bool isAtSource_ = true;
  // Whether the parameters have their values, which they do not in the subquery of an Apply.
  bool hasValues_ = true;
  std::size_t depth_ = 0;
  PathChoice pathChoice_;
};

}  // namespace

Explanation explain(const plan::Statement& plan, const CatalogVersion& version,
                    const RunValues& run, const Profile* profile) {
  Explainer explainer(version, run, profile);
  for (const plan::Statement::InitPlan& initPlan : plan.initPlans) {
    explainer.addNested(
        fmt::format("EXECUTE SINGLE-ROW SUBQUERY INTO :{}", initPlan.firstParameter + 1),
        *initPlan.root);
  }
  for (const auto& [id, shared] : plan.shared)
    explainer.addNested(fmt::format("MATERIALIZE SUBQUERY {}", id), *shared.root);
  explainer.add(*plan.root);
  return explainer.finish();
}

}  // namespace bennu
