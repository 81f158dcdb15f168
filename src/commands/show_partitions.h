// SHOW PARTITIONS and SHOW RANGE PARTITIONS.
#pragma once

#include "commands/definitions.h"
#include "types/named_rows.h"

namespace bennu {

[[nodiscard]] NamedRows emptyPartitionList();
[[nodiscard]] NamedRows listPartitions(const DefinitionContext& context,
                                       const ast::TableName& name);

[[nodiscard]] NamedRows emptyRangeList();
[[nodiscard]] NamedRows listRanges(const DefinitionContext& context, const ast::TableName& name);

}  // namespace bennu
