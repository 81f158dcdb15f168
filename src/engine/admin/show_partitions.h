// SHOW PARTITIONS and SHOW RANGE PARTITIONS.
#pragma once

#include "base/types/named_rows.h"
#include "engine/statement/command_context.h"

namespace bennu {

[[nodiscard]] NamedRows emptyPartitionList();
[[nodiscard]] NamedRows listPartitions(const CommandContext& context, const ast::TableName& name);

[[nodiscard]] NamedRows emptyRangeList();
[[nodiscard]] NamedRows listRanges(const CommandContext& context, const ast::TableName& name);

}  // namespace bennu
