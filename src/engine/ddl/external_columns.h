// Infers the columns of an external table that is created without a column list.
#pragma once

#include "engine/statement/command_context.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {

// Returns the partition columns: those in `written`, or else those in the first file's path. A
// column with no declared type is BIGINT or DATE if all its values have that form, and otherwise
// VARCHAR.
[[nodiscard]] std::vector<ast::Storage::PartitionColumn> inferPartitionColumns(
    std::span<const FoundFile> files, std::vector<ast::Storage::PartitionColumn> written,
    Position at);

// Returns the remaining columns. They are those of the first file, each with the widest type that
// it has in any of the files.
[[nodiscard]] std::vector<ast::ColumnDefinition> inferColumns(
    const CommandContext& context, const std::string& folder, std::span<const FoundFile> files,
    std::span<const ast::Storage::PartitionColumn> partitionColumns, Position at);

}  // namespace bennu
