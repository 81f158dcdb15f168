#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/types/named_rows.h"
#include "storage/catalog/pipeline_records.h"

namespace bennu {

class Engine;

struct PipelineStatus {
  enum class State : std::uint8_t {
    Starting,
    Running,
    Waiting,  // Something has failed, and is being tried again.
    Failed,   // It has stopped until it is resumed, because going on would lose messages.
    Paused,
    Inactive  // This process only reads the database, or lacks the library.
  };

  State state = State::Starting;
  std::optional<std::int64_t> lag;
  std::string error;
};

[[nodiscard]] std::string_view nameOf(PipelineStatus::State state);

// Runs a database's pipelines. They execute statements, so the class that does it is in a higher
// layer. It is thread-safe.
class PipelineHost {
 public:
  virtual ~PipelineHost() = default;

  // Starts and stops pipelines to match the catalog. One that has stopped writes nothing more.
  virtual void refresh() = 0;
  // Makes a pipeline start afresh, with its present definition.
  virtual void restart(PipelineId pipeline) = 0;
  // Stops all pipelines for good.
  virtual void stop() = 0;
  // Returns nothing for a pipeline that has not been started.
  [[nodiscard]] virtual std::optional<PipelineStatus> statusOf(PipelineId pipeline) const = 0;
};

struct PipelineReport {
  ListedPipeline pipeline;
  PipelineStatus status;
  PipelineProgress progress;
};

[[nodiscard]] std::vector<PipelineReport> reportPipelines(Engine& engine);
// Adds the rows of SYSTEM.PIPELINES.
void addPipelineRows(NamedRows& rows, Engine& engine);

}  // namespace bennu
