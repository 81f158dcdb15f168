#pragma once

#include "engine/statement/command_context.h"
#include "sql/parser/ast.h"

namespace bennu {

// Each reservation of values is a synced write, which would slow a stream of single inserts if they
// were fewer.
inline constexpr std::int64_t reservedAtOnce = 1000;

// Returns `sequence` with its options evaluated and checked. In PostgreSQL's dialect, its limits
// are those of `type` unless they are given.
[[nodiscard]] SequenceRecord defineSequence(const CommandContext& context, SequenceRecord sequence,
                                            const ast::SequenceOptions& options, Position at,
                                            const DataType& type = TypeId::BigInt);

// Returns the sequence that a statement may change, or null if there is none and `ifExists` is set.
// Throws in every other case.
[[nodiscard]] SequencePtr findOwnSequence(const CommandContext& context, const Catalog& catalog,
                                          const ast::TableName& name, bool ifExists);

void renameSequence(const CommandContext& context, const ast::RenameObject& rename);

}  // namespace bennu
