// Builds the clauses and statements about partitions.
#include "sql/parser/ast_builder.h"

namespace bennu::parsing {

void AstBuilder::addStorage(Rule::StorageClauseContext* rule, ast::Storage& storage) {
  const Position at = positionOf(rule->start);
  const auto requireFirst = [&](bool isFirst) {
    if (!isFirst) failAt(at, ErrorCode::Syntax, "Syntax error: the table has this clause already.");
  };
  for (Rule::PartitionLevelContext* level : rule->partitionLevel()) {
    if (level->HASH()) {
      storage.hashLevels.push_back({buildOrEmpty(level->nameList()), build(level->value())});
      continue;
    }
    requireFirst(!storage.rangeLevel);
    storage.rangeLevel = {buildOrEmpty(level->nameList()), buildAll(level->range()),
                          positionOf(level->start)};
  }
  if (rule->PARTITIONED()) requireFirst(storage.partitionColumns.empty());
  for (Rule::PartitionColumnContext* column : rule->partitionColumn())
    storage.partitionColumns.push_back({build(column->name()), buildIfPresent(column->type())});
  if (rule->STORED()) {
    requireFirst(!storage.format);
    storage.format = build(rule->name());
  }
  if (rule->LOCATION()) {
    requireFirst(!storage.location);
    storage.location = build(rule->value());
  }
}

ast::Range AstBuilder::build(Rule::RangeContext* rule) {
  ast::Range range{.position = positionOf(rule->start)};
  if (rule->only) {
    range.only = build(rule->only);
    return range;
  }
  if (rule->lower)
    range.lower = {build(rule->lower), rule->before->getType() == Rule::LESS_OR_EQUAL};
  if (!rule->after) return range;

  const std::size_t sign = rule->after->getType();
  const bool isUpper = sign == Rule::LESS || sign == Rule::LESS_OR_EQUAL;
  if (!isUpper && range.lower)
    failAt(positionOf(rule->after), ErrorCode::Syntax,
           "Syntax error: a range has one lower bound.");
  (isUpper ? range.upper : range.lower) = ast::RangeBound{
      build(rule->other), sign == Rule::LESS_OR_EQUAL || sign == Rule::GREATER_OR_EQUAL};
  return range;
}

ast::AlterRange AstBuilder::build(Rule::AlterRangeContext* rule) {
  using enum ast::AlterRange::Action;
  ast::AlterRange alter{.table = build(rule->tableName()),
                        .action = rule->ADD() ? Add : Drop,
                        .range = build(rule->range()),
                        .isConditional = rule->ifExists() || rule->ifNotExists()};
  if (rule->ARCHIVE()) alter.action = Archive;
  if (rule->RESTORE()) alter.action = Restore;
  return alter;
}

std::vector<ast::PartitionValue> AstBuilder::build(Rule::PartitionValuesContext* rule) {
  std::vector<ast::PartitionValue> values;
  for (Rule::PartitionValueContext* each : rule->partitionValue())
    values.push_back({build(each->name()), buildIfPresent(each->value())});
  return values;
}

}  // namespace bennu::parsing
