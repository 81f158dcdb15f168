// The columns of an external table that is created with no list of them.
#pragma once

#include "engine/statement/command_context.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {

// Those that `written` names, or else those of the first file's path. Each that has no type gets
// BIGINT or DATE if all its values are spelt so, and else VARCHAR.
[[nodiscard]] std::vector<ast::Storage::PartitionColumn> inferPartitionColumns(
    std::span<const FoundFile> files, std::vector<ast::Storage::PartitionColumn> written,
    Position at);

// The others, from the first file. It warns of each that it must leave out.
[[nodiscard]] std::vector<ast::ColumnDefinition> inferColumns(
    const CommandContext& context, const std::string& folder, std::span<const FoundFile> files,
    std::span<const ast::Storage::PartitionColumn> partitionColumns, Position at);

}  // namespace bennu
