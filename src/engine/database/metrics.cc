#include "engine/database/metrics.h"

#include <absl/strings/str_replace.h>
#include <vector>

#include "storage/bucket/volume.h"

namespace bennu {
namespace {

struct Metric {
  struct Sample {
    std::string_view suffix;
    std::string labels;
    double value = 0;
  };

  std::string_view name;
  std::string_view help;
  std::vector<Sample> samples;

  [[nodiscard]] std::string_view type() const {
    if (!samples.front().suffix.empty()) return "histogram";
    return name.ends_with("_total") ? "counter" : "gauge";
  }
};

constexpr auto kindNames = std::to_array<std::string_view>({"query", "write", "other"});

std::string labelOf(std::size_t kind) { return fmt::format("kind=\"{}\"", kindNames.at(kind)); }

Metric single(std::string_view name, std::string_view help, auto value) {
  return {name, help, {{.value = static_cast<double>(value)}}};
}

Metric byKind(std::string_view name, std::string_view help, const Counters& counters,
              Counters::Counter Counters::OfKind::* counter) {
  Metric metric{name, help};
  for (std::size_t kind = 0; kind < kindNames.size(); ++kind)
    metric.samples.push_back(
        {"", labelOf(kind), static_cast<double>((counters.kinds[kind].*counter).get())});
  return metric;
}

Metric latencies(const Counters& counters) {
  Metric metric{"bennu_statement_seconds", "The time that statements took. A batch counts as one."};
  for (std::size_t kind = 0; kind < kindNames.size(); ++kind) {
    const Counters::OfKind& ofKind = counters.kinds[kind];
    double count = 0;
    for (std::size_t i = 0; i < ofKind.buckets.size(); ++i) {
      count += static_cast<double>(ofKind.buckets[i].get());
      const bool isLast = i == Counters::bucketMicros.size();
      const std::string bound =
          isLast ? "+Inf" : fmt::format("{}", static_cast<double>(Counters::bucketMicros[i]) / 1e6);
      metric.samples.push_back(
          {"_bucket", fmt::format("{},le=\"{}\"", labelOf(kind), bound), count});
    }
    metric.samples.push_back(
        {"_sum", labelOf(kind), static_cast<double>(ofKind.nanos.get()) / 1e9});
    metric.samples.push_back({"_count", labelOf(kind), count});
  }
  return metric;
}

struct Sealing {
  std::uint64_t chunks = 0;
  std::uint64_t rows = 0;
  std::uint64_t patchRows = 0;
};

Sealing sealingOf(const CatalogVersion& version) {
  Sealing sum;
  for (const auto& [id, store] : version.stores) {
    const ChunkListPtr list = store->chunks().forScan();
    sum.chunks += list->sealed.size();
    sum.rows += list->sealedRows;
    for (const ChunkPtr& chunk : list->sealed) sum.patchRows += chunk->patchRows;
  }
  return sum;
}

void addBucketMetrics(Volume& volume, std::vector<Metric>& metrics) {
  Metric requests{"bennu_bucket_requests_total", "Requests for the database's own objects."};
  using enum Bucket::Verb;
  for (const auto& [verb, name] :
       {std::pair(Get, "get"), {Put, "put"}, {List, "list"}, {Delete, "delete"}})
    requests.samples.push_back(
        {"", fmt::format("verb=\"{}\"", name),
         static_cast<double>(volume.directory().bucket().requestCount(verb))});
  metrics.push_back(std::move(requests));
  metrics.push_back(single("bennu_local_cache_bytes",
                           "What the local cache holds, of LocalCacheSize.",
                           volume.blobs().bytesCached()));
  if (const JournalWriter* writer = volume.writer())
    metrics.push_back(single("bennu_unshipped_bytes", "Writes that are not yet in the bucket.",
                             writer->unshippedBytes()));
}

void addPipelineMetrics(Engine& engine, std::vector<Metric>& metrics) {
  Metric running{"bennu_pipeline_running",
                 "1 if the pipeline is in the state RUNNING, and else 0."};
  Metric lag{"bennu_pipeline_lag", "The messages or changes that the pipeline has yet to take."};
  Metric messages{"bennu_pipeline_messages_total", "Messages that the pipeline has taken or sent."};
  Metric bad{"bennu_pipeline_bad_messages_total", "Those of them that could not be stored."};
  for (const auto& [pipeline, status, progress] : reportPipelines(engine)) {
    const std::string labels = fmt::format(
        "pipeline=\"{}\"", absl::StrReplaceAll(pipeline.definition->name,
                                               {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}));
    running.samples.push_back(
        {"", labels, status.state == PipelineStatus::State::Running ? 1.0 : 0.0});
    if (status.lag) lag.samples.push_back({"", labels, static_cast<double>(*status.lag)});
    messages.samples.push_back({"", labels, static_cast<double>(progress.messages)});
    bad.samples.push_back({"", labels, static_cast<double>(progress.badMessages)});
  }
  for (const Metric* metric : {&running, &lag, &messages, &bad}) {
    if (!metric->samples.empty()) metrics.push_back(*metric);
  }
}

std::vector<Metric> collect(Engine& engine) {
  Counters counters;
  const std::size_t connections = engine.monitor().addUp(counters);
  const Storage::Usage storage = engine.catalogManager().source()->storage().usage();
  const Sealing sealing = sealingOf(*engine.catalogManager().current());
  std::vector<Metric> metrics{
      single("bennu_connections", "Connections that are open.", connections),
      byKind("bennu_statements_total", "Statements that have ended.", counters,
             &Counters::OfKind::statements),
      byKind("bennu_statement_errors_total", "Statements that failed while they ran.", counters,
             &Counters::OfKind::errors),
      byKind("bennu_rows_total", "Rows that statements gave or changed.", counters,
             &Counters::OfKind::rows),
      latencies(counters),
      single("bennu_commits_total", "Commits that wrote something.", counters.commits.get()),
      single("bennu_conflicts_total",
             "Conflicts between transactions, those that were retried too.",
             counters.conflicts.get()),
      single("bennu_plan_cache_hits_total", "Runs that had a plan ready.", counters.planHits.get()),
      single("bennu_plan_cache_misses_total", "Runs that had to be planned.",
             counters.planMisses.get()),
      single("bennu_block_cache_hits_total", "Blocks that were found in the cache.",
             storage.cacheHits),
      single("bennu_block_cache_misses_total", "Blocks that were read from a file.",
             storage.cacheMisses),
      single("bennu_block_cache_bytes", "What the block cache holds, of CacheSize.",
             storage.cacheBytes),
      single("bennu_row_cache_bytes", "The part of that which the row cache holds.",
             storage.rowCacheBytes),
      single("bennu_write_stall_seconds_total",
             "The time that commits waited for flushes and compactions.",
             static_cast<double>(storage.stallMicros) / 1e6),
      single("bennu_write_buffer_bytes", "Committed writes that are in memory and in the log.",
             storage.bufferBytes),
      single("bennu_memory_used_bytes", "What queries and pending writes hold.",
             engine.memory().used()),
      single("bennu_memory_limit_bytes", "MemoryLimit.", engine.memory().limit()),
      single("bennu_disk_bytes", "The sorted files of all stores.", storage.fileBytes),
      single("bennu_chunks_sealed_total", "Chunks that have been sealed.",
             engine.sealer().chunksSealed()),
      single("bennu_sealed_chunks", "Chunks that scans can read as segments.", sealing.chunks),
      single("bennu_sealed_rows", "The rows of those.", sealing.rows),
      single("bennu_patch_rows", "Rows written to those since they were sealed.",
             sealing.patchRows),
  };
  addPipelineMetrics(engine, metrics);
  if (engine.volume()) addBucketMetrics(*engine.volume(), metrics);
  if (const Follower* follower = engine.follower())
    metrics.push_back(single("bennu_reader_lag_seconds",
                             "The time since the reader last had all that its writer had stored.",
                             follower->lag().count()));
  return metrics;
}

}  // namespace

void addMetricRows(NamedRows& rows, Engine& engine) {
  for (const Metric& metric : collect(engine)) {
    for (const auto& [suffix, labels, value] : metric.samples) {
      rows.add({{"NAME", Value(std::string(metric.name).append(suffix))},
                {"LABELS", cells::textOrNull(labels)},
                {"VALUE", Value(value)},
                {"TYPE", Value(metric.type())},
                {"DESCRIPTION", Value(metric.help)}});
    }
  }
}

std::string metricsText(Engine& engine) {
  std::string text;
  for (const Metric& metric : collect(engine)) {
    text +=
        fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", metric.name, metric.help, metric.type());
    for (const auto& [suffix, labels, value] : metric.samples)
      text += fmt::format("{}{}{} {}\n", metric.name, suffix,
                          labels.empty() ? "" : '{' + labels + '}', value);
  }
  return text;
}

}  // namespace bennu
