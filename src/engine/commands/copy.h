#pragma once

#include "engine/statement/command_context.h"
#include "execution/copy/copy_options.h"

namespace bennu {

// A load is a write of the connection's transaction, and an export a query of it.
void runCopy(const CommandContext& context, const ast::Copy& copy, const CopyStreams& streams);

// `path` is empty for STDIN or STDOUT. Throws 9003 for an option that is unknown, or has no use
// there.
[[nodiscard]] CopyOptions copyOptionsOf(const CommandContext& context, const ast::Copy& copy,
                                        const std::string& path);

}  // namespace bennu
