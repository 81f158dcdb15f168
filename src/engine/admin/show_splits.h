// SHOW SPLITS, which returns predicates that cut a table into parts of about equal size, for
// clients that read in parallel.
#pragma once

#include "base/types/named_rows.h"
#include "engine/statement/command_context.h"

namespace bennu {

[[nodiscard]] NamedRows emptySplitList();
// Returns the predicates. Every present or future row of the table satisfies exactly one of them.
[[nodiscard]] NamedRows listSplits(const CommandContext& context, const ast::Show& show);

}  // namespace bennu
