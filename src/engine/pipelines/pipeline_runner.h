#pragma once

#include <memory>

#include "engine/database/pipeline_host.h"

namespace bennu {

// Returns the host that runs each pipeline of `engine` on a thread of its own. It starts none if
// the database is read-only, or if the Kafka library is not installed.
[[nodiscard]] std::unique_ptr<PipelineHost> makePipelineRunner(Engine& engine);

}  // namespace bennu
