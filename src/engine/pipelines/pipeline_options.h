#pragma once

#include "engine/statement/command_context.h"

namespace bennu {

// Sets the topic and the format from the options in KAFKA (...). Throws BadProperty if they do not
// fit together.
void applyPipelineOptions(const CommandContext& context, const ast::CreatePipeline& create,
                          PipelineDefinition& pipeline);

}  // namespace bennu
