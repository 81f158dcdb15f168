#pragma once

#include <cstdint>
#include <span>

#include "engine/statement/command_context.h"

namespace bennu {

enum class PropertyMoment : std::uint8_t { Creation, Alteration };

// These throw for an unknown property or a bad value, and warn of one that only HBase or Phoenix's
// cluster has a use for.
void applyTableProperties(const CommandContext& context, std::span<const ast::Property> properties,
                          PropertyMoment moment, Table& table);
void applyIndexProperties(const CommandContext& context, std::span<const ast::Property> properties,
                          PropertyMoment moment, Index& index);
void ignoreViewProperties(const CommandContext& context, std::span<const ast::Property> properties);
// Its directory is empty if the properties give none.
[[nodiscard]] Mapping mappingOf(const CommandContext& context,
                                std::span<const ast::Property> properties, const Table& view);

// Once a table has its columns: checks the properties against them, binds a new TTL, and gives or
// takes the store of earlier versions. `before` is null for a new table.
void finishProperties(const CommandContext& context, SchemaChange& change, const Table* before,
                      Table& table);

// The guidepost width for one run of UPDATE STATISTICS, if the properties give one.
[[nodiscard]] std::optional<std::int64_t> statisticsWidth(
    const CommandContext& context, std::span<const ast::Property> properties);

// Split points are advice that guideposts make needless, but they must be constants.
void checkSplitPoints(const CommandContext& context, std::span<const ast::Expression> points);

}  // namespace bennu
