#pragma once

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

// Returns `sequence` with its options evaluated and checked.
[[nodiscard]] SequenceRecord defineSequence(const CommandContext& context, SequenceRecord sequence,
                                            const ast::SequenceOptions& options, Position at);

}  // namespace bennu
