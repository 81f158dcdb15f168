#include "engine/ddl/definition_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "base/common/overloaded.h"
#include "base/types/postgres_types.h"
#include "base/types/value_text.h"
#include "sql/introspection/constraint_listing.h"
#include "sql/parser/parser.h"
#include "sql/parser/sql_names.h"
#include "storage/tiers/tier_policy.h"

namespace bennu {
namespace {

using Items = std::vector<std::string>;

std::string literal(const std::string& text) { return sqlLiteral(Value(text), TypeId::Varchar); }

// Joins `items` with commas between `before` and `after`. Returns "" if there are no items.
std::string listed(std::string_view before, const Items& items, std::string_view after = "") {
  return items.empty() ? "" : fmt::format("{}{}{}", before, fmt::join(items, ", "), after);
}

// Returns the clause that makes a column an identity column, with the options that are not the
// defaults.
std::string identityText(const IdentityColumn& identity, const SequenceRecord& sequence) {
  const SequenceRecord usual;
  Items options;
  const auto addIfSet = [&](std::string_view name, std::int64_t SequenceRecord::* option) {
    if (sequence.*option != usual.*option)
      options.push_back(fmt::format("{} {}", name, sequence.*option));
  };
  addIfSet("START WITH", &SequenceRecord::start);
  addIfSet("INCREMENT BY", &SequenceRecord::increment);
  addIfSet("MINVALUE", &SequenceRecord::lowest);
  addIfSet("MAXVALUE", &SequenceRecord::highest);
  if (sequence.cycles) options.emplace_back("CYCLE");
  return fmt::format(" GENERATED {} AS IDENTITY{}", identity.isAlways ? "ALWAYS" : "BY DEFAULT",
                     options.empty() ? "" : fmt::format(" ({})", fmt::join(options, " ")));
}

// What the definition of a base table needs from outside the table itself.
struct TableExtras {
  Items constraints;
  std::map<ColumnId, std::string> identities;
};

// Some of Phoenix's names stand for other types in PostgreSQL's dialect.
std::string typeText(const DataType& type, Dialect dialect) {
  const DataType scalar = type.scalarType();
  if (dialect != Dialect::Postgres) return type.toSql();
  if (scalar.id == TypeId::Char && scalar.length == 0)
    return type.isArray() ? "bpchar[]" : "bpchar";
  return scalar.isInstant() || scalar.id == TypeId::Float ? postgres::formatType(type)
                                                          : type.toSql();
}

std::string columnText(const Table& table, const Column& column, Dialect dialect,
                       const TableExtras& extras) {
  std::string source = column.defaultText.empty() ? "" : " DEFAULT " + column.defaultText;
  if (extras.identities.contains(column.id)) source = extras.identities.at(column.id);
  return fmt::format("{} {}{}{}", formatColumn(table, column),
                     column.id == table.rowTsColumn ? "ROW_TS" : typeText(column.type, dialect),
                     column.isNullable ? "" : " NOT NULL", source);
}

// Returns the bracketed list of the columns that `isOwn` accepts, with the primary key that they
// form and then the other constraints.
template <typename Test>
std::string elementsText(const Table& table, const Test& isOwn, Dialect dialect,
                         const TableExtras& extras = {}) {
  Items elements;
  for (const Column* column : table.visibleColumns()) {
    if (isOwn(*column)) elements.push_back(columnText(table, *column, dialect, extras));
  }
  Items key;
  for (const KeyPart& part : table.layout.key) {
    const Column& column = table.column(part.column);
    if (column.isHidden || !isOwn(column)) continue;
    key.push_back(formatName(column.name) + (part.isDescending ? " DESC" : "") +
                  (column.id == table.rowTimestampColumn ? " ROW_TIMESTAMP" : ""));
  }
  const std::string constraint =
      table.keyName.empty() ? "" : "CONSTRAINT " + formatName(table.keyName) + ' ';
  if (!key.empty()) elements.push_back(constraint + listed("PRIMARY KEY (", key, ")"));
  elements.insert(elements.end(), extras.constraints.begin(), extras.constraints.end());
  return listed(" (", elements, ")");
}

std::string allElementsText(const Table& table, Dialect dialect, const TableExtras& extras = {}) {
  return elementsText(table, [](const Column&) { return true; }, dialect, extras);
}

Items timeToLiveOf(const Table& table) {
  if (!table.ttl) return {};
  return {"TTL = " + (table.ttl->seconds > 0 ? table.ttl->text() : literal(table.ttl->text()))};
}

std::string parquetTableText(const Table& table, Dialect dialect) {
  Items partitionColumns;
  for (const KeyPart& part : table.partitionKey()) {
    const Column& column = table.column(part.column);
    partitionColumns.push_back(formatName(column.name) + ' ' + typeText(column.type, dialect));
  }
  const bool isExternal = table.is<ExternalTable>();
  return fmt::format("CREATE {}TABLE {}{}{} STORED AS PARQUET{}{}", isExternal ? "EXTERNAL " : "",
                     sqlName(table.name),
                     elementsText(
                         table, [](const Column& column) { return !column.isKey(); }, dialect),
                     listed(" PARTITIONED BY (", partitionColumns, ")"),
                     table.folder.root.empty() ? "" : " LOCATION " + literal(table.folder.root),
                     isExternal ? "" : " COMPRESSION = " + literal(table.options.compression));
}

std::string partitionsText(const Table& table) {
  const RowLayout& layout = table.layout;
  Items hashed;
  for (std::size_t i = 0; i < layout.key.size(); ++i) {
    if ((layout.saltedParts >> i & 1) != 0)
      hashed.push_back(formatName(table.column(layout.key[i].column).name));
  }
  Items levels;
  if (!hashed.empty())
    levels.push_back(
        listed("HASH (", hashed, ") PARTITIONS " + std::to_string(layout.saltBuckets)));
  if (layout.ranges) {
    Items ranges;
    for (const Range& range : layout.ranges->list) ranges.push_back("PARTITION " + range.text);
    levels.push_back("RANGE (" + formatName(table.column(layout.ranges->column).name) + ')' +
                     listed(" (", ranges, ")"));
  }
  return listed(" PARTITION BY ", levels);
}

TableExtras extrasOf(const Catalog& catalog, Sequences& sequences, const Table& table) {
  TableExtras extras;
  for (const ListedConstraint& constraint : listConstraints(catalog, table, "")) {
    if (constraint.type != "PRIMARY KEY")
      extras.constraints.push_back(
          fmt::format("CONSTRAINT {} {}", formatName(constraint.name), constraint.definition));
  }
  for (const Column& column : table.columns) {
    if (column.identity)
      extras.identities[column.id] = identityText(
          *column.identity, sequences.resolve(catalog, column.identity->sequence)->record());
  }
  return extras;
}

std::string tableText(const Table& table, Dialect dialect, const TableExtras& extras) {
  const TableOptions& options = table.options;
  const TableOptions usual;
  Items properties = timeToLiveOf(table);
  const auto addIf = [&](bool isSet, std::string_view name, const auto& value) {
    if (isSet) properties.push_back(fmt::format("{} = {}", name, value));
  };
  addIf(table.layout.saltBuckets > 0 && table.layout.saltedParts == 0, "SALT_BUCKETS",
        table.layout.saltBuckets);
  addIf(!table.folder.root.empty(), "COLD_FOLDER", literal(table.folder.root));
  const auto& [interval, archiveAfter, dropAfter] = table.tiers;
  addIf(interval.has_value(), "PARTITION_INTERVAL",
        interval == TierPolicy::Unit::Day ? "'DAY'" : "'MONTH'");
  addIf(archiveAfter.has_value(), "ARCHIVE_AFTER",
        literal(textOf(archiveAfter.value_or(TierPolicy::Age()))));
  addIf(dropAfter.has_value(), "DROP_AFTER",
        literal(textOf(dropAfter.value_or(TierPolicy::Age()))));
  addIf(options.defaultFamily != usual.defaultFamily, "DEFAULT_COLUMN_FAMILY",
        literal(options.defaultFamily));
  addIf(options.compression != usual.compression, "COMPRESSION", literal(options.compression));
  addIf(options.guidepostWidth.has_value(), "GUIDE_POSTS_WIDTH",
        options.guidepostWidth.value_or(0));
  addIf(options.versions != usual.versions, "VERSIONS", options.versions);
  addIf(options.rowTsRetention.has_value(), "ROW_TS_RETENTION", options.rowTsRetention.value_or(0));
  addIf(options.isImmutable, "IMMUTABLE_ROWS", "TRUE");
  addIf(options.disablesLogSync && !table.temporary, "DISABLE_WAL", "TRUE");
  addIf(!options.isColumnar, "COLUMNAR", "FALSE");
  addIf(options.isMultiTenant, "MULTI_TENANT", "TRUE");
  std::string_view onCommit =
      table.temporary == OnCommit::DeleteRows ? " ON COMMIT DELETE ROWS" : "";
  if (table.temporary == OnCommit::Drop) onCommit = " ON COMMIT DROP";
  return fmt::format("CREATE {}TABLE {}{}{}{}{}", table.temporary ? "TEMPORARY " : "",
                     sqlName(table.name), allElementsText(table, dialect, extras), onCommit,
                     partitionsText(table), listed(" ", properties));
}

std::string streamText(const Catalog& catalog, const Table& stream) {
  const auto& [source, images, startsAfter] = stream.as<StreamDefinition>();
  Items included;
  if (images.pre) included.emplace_back("PRE");
  if (images.change) included.emplace_back("CHANGE");
  if (images.post) included.emplace_back("POST");
  return fmt::format("CREATE CDC {} ON {}{}{}", formatName(stream.name.name),
                     sqlName(catalog.findTable(source)->name), listed(" INCLUDE (", included, ")"),
                     listed(" ", timeToLiveOf(stream)));
}

// CREATE VIEW cannot leave out an inherited column, so each gets a statement of its own.
std::string droppedColumnsText(const Catalog& catalog, const Table& view) {
  const auto& definition = view.as<ViewDefinition>();
  std::string text;
  for (const TableId id : definition.sources) {
    const Table* source = catalog.findTable(id);
    if (!source) continue;
    const std::vector<Column>& columns =
        source->is<ViewDefinition>() ? source->as<ViewDefinition>().ownColumns : source->columns;
    for (const Column& column : columns) {
      if (std::ranges::count(definition.droppedColumns, identityOf(column)) > 0)
        text += fmt::format(";\nALTER VIEW {} DROP COLUMN {}", sqlName(view.name),
                            formatColumn(view, column));
    }
  }
  return text;
}

std::string viewText(const Table& view, Dialect dialect) {
  const auto& definition = view.as<ViewDefinition>();
  const std::string start = "CREATE VIEW " + sqlName(view.name);
  if (const std::optional<Mapping>& mapping = definition.mapping) {
    Items properties{"SOURCE = " + literal(mapping->directory),
                     "FAMILY = " + literal(mapping->family)};
    for (const ColumnId column : mapping->littleEndian)
      properties.push_back(formatName(view.column(column).name) + ".BYTE_ORDER = 'LITTLE'");
    return start + allElementsText(view, dialect) + listed(" ", properties);
  }
  Items names;
  for (const std::string& name : definition.columnNames) names.push_back(formatName(name));
  const auto isOwn = [&](const Column& column) {
    return std::ranges::count(definition.ownColumns, identityOf(column), identityOf) > 0;
  };
  return start + listed(" (", names, ")") + elementsText(view, isOwn, dialect) + " AS " +
         definition.text;
}

std::string indexText(const Relation& relation) {
  const Table& table = *relation.table;
  const Index& index = *relation.index;
  Items keys;
  Items included;
  for (const auto& [column, name, position, isDescending, isIndexed] :
       relation.columnsFor(index.tenant())) {
    if (!position) included.push_back(formatColumn(table, *column));
    if (!isIndexed) continue;
    keys.push_back(
        (column->storedExpression ? column->storedExpression->text : formatColumn(table, *column)) +
        (isDescending ? " DESC" : ""));
  }
  constexpr auto kinds = std::to_array({"", "", "LOCAL ", "UNCOVERED ", "FULLTEXT ", "INVERTED "});
  const std::string kind =
      std::string(index.isUnique ? "UNIQUE " : "") + kinds.at(static_cast<std::size_t>(index.kind));
  std::string text = fmt::format("CREATE {}INDEX {} ON {}{}{}", kind,
                                 formatName(index.visibleName()), sqlName(relation.indexedName()),
                                 listed(" (", keys, ")"), listed(" INCLUDE (", included, ")"));
  if (index.condition && !index.condition->text.empty()) text += " WHERE " + index.condition->text;
  if (index.kind == IndexKind::Fulltext) text += " ANALYZER = " + literal(index.analyzer);
  if (!index.hasPostings() && index.layout.saltBuckets != table.layout.saltBuckets)
    text += fmt::format(" SALT_BUCKETS = {}", index.layout.saltBuckets);
  return text;
}

}  // namespace

std::string definitionText(const Catalog& catalog, Sequences& sequences, const Relation& relation,
                           Dialect dialect) {
  const Table& table = *relation.table;
  if (relation.index) return indexText(relation);
  return std::visit(
      Overloaded{
          [&](BaseTable) { return tableText(table, dialect, extrasOf(catalog, sequences, table)); },
          [&](ParquetTable) { return parquetTableText(table, dialect); },
          [&](ExternalTable) { return parquetTableText(table, dialect); },
          [&](const ViewDefinition&) {
            return viewText(table, dialect) + droppedColumnsText(catalog, table);
          },
          [&](const StreamDefinition&) { return streamText(catalog, table); },
          [&](SystemTable) { return tableText(table, dialect, {}); }},
      table.kind);
}

}  // namespace bennu
