#pragma once

#include <string>

#include "engine/database/engine.h"

namespace bennu {

// Throws unless a program may add a function of this name: 6002 if it is in use.
void requireFreeFunctionName(Engine& engine, const Catalog& catalog, const std::string& name,
                             Position at = {});

}  // namespace bennu
