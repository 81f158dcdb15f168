// SHOW SPLITS: conditions that cut a table into parts of about one size, for readers that work in
// parallel.
#pragma once

#include "base/types/named_rows.h"
#include "engine/statement/command_context.h"

namespace bennu {

[[nodiscard]] NamedRows emptySplitList();
// Each row that the table has, or will have, passes exactly one of them.
[[nodiscard]] NamedRows listSplits(const CommandContext& context, const ast::Show& show);

}  // namespace bennu
