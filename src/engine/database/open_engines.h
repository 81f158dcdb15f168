// Keeps track of the engines of a process, through its forks and until it ends.
#pragma once

#include <memory>

#include "engine/database/engine.h"

namespace bennu {

// Works like Engine::open(), for a directory whose path is canonical.
[[nodiscard]] std::shared_ptr<Engine> openSharedEngine(const Settings& settings);

}  // namespace bennu
