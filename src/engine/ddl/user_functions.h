#pragma once

#include <string>

#include "engine/database/engine.h"

namespace bennu {

// Throws FunctionExists if a function already has this name, or IllegalData if the name is invalid.
void requireFreeFunctionName(Engine& engine, const Catalog& catalog, const std::string& name,
                             Position at = {});

}  // namespace bennu
