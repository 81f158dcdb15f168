#pragma once

#include <cstdint>
#include <span>

#include "engine/statement/command_context.h"

namespace bennu {

enum class PropertyMoment : std::uint8_t { Creation, Alteration };

// These throw for an unknown property or a bad value. They add a warning for a property that
// matters only to HBase or to a Phoenix cluster.
void applyTableProperties(const CommandContext& context, std::span<const ast::Property> properties,
                          PropertyMoment moment, Table& table);
void applyIndexProperties(const CommandContext& context, std::span<const ast::Property> properties,
                          PropertyMoment moment, Index& index);
void ignoreViewProperties(const CommandContext& context, std::span<const ast::Property> properties);
// Returns the mapping that a mapped view's properties describe. Its directory is empty if there is
// no SOURCE property.
[[nodiscard]] Mapping mappingOf(const CommandContext& context,
                                std::span<const ast::Property> properties, const Table& view);

// Finishes the work that needs the table's columns. It checks the properties against them, binds a
// new TTL, and adds or removes the store of earlier row versions. `before` is null for a new table.
void finishProperties(const CommandContext& context, SchemaChange& change, const Table* before,
                      Table& table);

// Returns the guidepost width for one UPDATE STATISTICS, if its properties specify a width.
[[nodiscard]] std::optional<std::int64_t> statisticsWidth(
    const CommandContext& context, std::span<const ast::Property> properties);

// Checks that the points of SPLIT ON are constants. They are otherwise ignored, because guideposts
// do their job.
void checkSplitPoints(const CommandContext& context, std::span<const ast::Expression> points);

}  // namespace bennu
