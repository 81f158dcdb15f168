#pragma once

#include "engine/database/engine.h"

namespace bennu {

// Seals a table that has just been loaded. The load stays committed even if sealing fails or is
// cancelled, and the background thread then finishes the sealing.
void sealLoaded(Engine& engine, TableId table, const Cancellation& cancellation);

}  // namespace bennu
