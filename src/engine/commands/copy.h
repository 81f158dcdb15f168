#pragma once

#include "engine/statement/command_context.h"
#include "execution/copy/copy_options.h"

namespace bennu {

// Executes a COPY. A load is a write in the connection's transaction, and an export is a query in
// it.
void runCopy(const CommandContext& context, const ast::Copy& copy, const CopyStreams& streams);

// Evaluates the options of a COPY. `path` is empty for STDIN or STDOUT. Throws BadProperty for an
// option that is unknown, or that does not apply to this format or direction.
[[nodiscard]] CopyOptions copyOptionsOf(const CommandContext& context, const ast::Copy& copy,
                                        const std::string& path);

}  // namespace bennu
