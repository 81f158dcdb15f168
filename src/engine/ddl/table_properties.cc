#include "engine/ddl/table_properties.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "base/common/limits.h"
#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "base/search/analyzer.h"
#include "engine/ddl/tier_properties.h"
#include "engine/statement/property.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/stored_expression_binder.h"
#include "storage/bucket/bucket.h"

namespace bennu {
namespace {

constexpr auto ownProperties = std::to_array<std::string_view>(
    {"SALT_BUCKETS", "GUIDE_POSTS_WIDTH", "DEFAULT_COLUMN_FAMILY", "COMPRESSION", "VERSIONS",
     "IMMUTABLE_ROWS", "DISABLE_WAL", "COLUMNAR", "TTL", "MULTI_TENANT", "AUTO_PARTITION_SEQ",
     "COLD_FOLDER", "ROW_TS_RETENTION", "PARTITION_INTERVAL", "ARCHIVE_AFTER", "DROP_AFTER",
     "ANALYZER"});

constexpr auto ignoredProperties = std::to_array<std::string_view>(
    {// These are Phoenix's properties.
     "APPEND_ONLY_SCHEMA", "CHANGE_DETECTION_ENABLED", "COLUMN_ENCODED_BYTES", "CONSISTENCY",
     "IMMUTABLE_STORAGE_SCHEME", "IS_STRICT_TTL", "PHYSICAL_TABLE_NAME", "SCHEMA_VERSION",
     "STORE_NULLS", "STREAMING_TOPIC_NAME", "TRANSACTIONAL", "TRANSACTION_PROVIDER",
     "UPDATE_CACHE_FREQUENCY", "USE_STATS_FOR_PARALLELIZATION",
     // These are HBase's properties.
     "BLOCKCACHE", "BLOCKSIZE", "BLOOMFILTER", "CACHE_BLOOMS_ON_WRITE", "CACHE_DATA_IN_L1",
     "CACHE_DATA_ON_WRITE", "CACHE_INDEX_ON_WRITE", "COMPACTION_ENABLED", "COMPRESSION_COMPACT",
     "COMPRESS_TAGS", "DATA_BLOCK_ENCODING", "DFS_REPLICATION", "DURABILITY", "ENCODE_ON_DISK",
     "EVICT_BLOCKS_ON_CLOSE", "FLUSH_POLICY", "INDEX_BLOCK_ENCODING", "IN_MEMORY",
     "IN_MEMORY_COMPACTION", "IS_MOB", "KEEP_DELETED_CELLS", "MAX_FILESIZE", "MEMSTORE_FLUSHSIZE",
     "MERGE_ENABLED", "MIN_VERSIONS", "MOB_THRESHOLD", "NEW_VERSION_BEHAVIOR",
     "NORMALIZATION_ENABLED", "NORMALIZER_TARGET_REGION_COUNT", "NORMALIZER_TARGET_REGION_SIZE",
     "PREFETCH_BLOCKS_ON_OPEN", "PRIORITY", "REGION_MEMSTORE_REPLICATION", "REGION_REPLICATION",
     "REPLICATION_SCOPE", "SPLIT_ENABLED", "SPLIT_POLICY", "STORAGE_POLICY"});

int saltBucketsOf(const Property& property) {
  return static_cast<int>(property.number(0, limits::saltBuckets, ErrorCode::SaltOutOfRange));
}

// Handles a property that has no effect on this object. An HBase or Phoenix property is ignored
// with a warning, and any other throws BadProperty.
void ignoreIfKnown(const Property& property) {
  const std::string& name = property.name();
  if (std::ranges::count(ignoredProperties, name) > 0 || name.starts_with("HBASE.") ||
      name.starts_with("PHOENIX."))
    return property.ignore("it has a use only on HBase");
  std::vector<std::string> known(ownProperties.begin(), ownProperties.end());
  if (std::ranges::count(known, name) > 0)
    property.refuseHere(ErrorCode::BadProperty, "has no meaning here");
  known.insert(known.end(), ignoredProperties.begin(), ignoredProperties.end());
  failAt(property.position(), ErrorCode::BadProperty, "There is no property {}.{}",
         text::excerpt(name), didYouMean(name, known));
}

// Parses the TTL property. A TTL condition is bound later, once the table has its columns.
std::optional<TimeToLive> timeToLiveOf(const Property& property) {
  if (property.isNull() || property.word() == "NONE" || property.word() == "FOREVER")
    return std::nullopt;
  if (double number = 0; !absl::SimpleAtod(property.word(), &number))
    return TimeToLive{.liveCondition = {.text = property.text(), .origin = property.textOrigin()}};
  // Phoenix uses 0 for NONE and INT32_MAX for FOREVER.
  const std::int64_t seconds = property.number(0, INT32_MAX);
  return seconds == 0 || seconds == INT32_MAX ? std::nullopt : std::optional(TimeToLive{seconds});
}

void checkTenantColumn(const Catalog& catalog, const Table* before, const Table& table) {
  const bool isMultiTenant = table.options.isMultiTenant;
  if (before && before->options.isMultiTenant != isMultiTenant &&
      (!table.indexes.empty() || !catalog.viewsOn(table.id).empty())) {
    fail(ErrorCode::ChangeNotAllowed, "MULTI_TENANT cannot change while {} has indexes or views.",
         table.name.toSql());
  }
  const std::vector<KeyPart>& key = table.layout.key;
  if (isMultiTenant && !table.is<StreamDefinition>() &&
      (key.size() < 2 || key.front().isNullable)) {
    fail(ErrorCode::BadTenantKey,
         "A multi-tenant table needs a key of two or more columns, the first of them NOT NULL.");
  }
}

void applyToTable(const Property& property, PropertyMoment moment, Table& table) {
  constexpr std::string_view fixed = "can be set only when the table is created";
  const bool isNew = moment == PropertyMoment::Creation;
  TableOptions& options = table.options;
  const bool isParquetCodec = property.is("COMPRESSION") && table.is<ParquetTable>();
  if (!table.hasRowStore() && !isParquetCodec) return ignoreIfKnown(property);
  if (property.is("TTL")) {
    // Expired rows remain in the archive's files, so a new TTL could bring them back.
    if (table.ttl && table.layout.ranges && table.layout.ranges->hasArchive())
      property.refuseHere(ErrorCode::ChangeNotAllowed,
                          "cannot change while ranges are archived. RESTORE or DROP them first");
    table.ttl = timeToLiveOf(property);
    if (table.is<StreamDefinition>() && table.ttl && table.ttl->seconds == 0)
      property.refuse("seconds on a change stream");
  } else if (table.is<StreamDefinition>()) {
    property.is("SALT_BUCKETS")
        ? property.ignore("a change stream is kept in the order of its positions")
        : ignoreIfKnown(property);
  } else if (property.is("MULTI_TENANT")) {
    options.isMultiTenant = property.boolean();
  } else if (property.is("COLD_FOLDER")) {
    table.folder.root = property.isNull() ? "" : property.path();
  } else if (property.is("AUTO_PARTITION_SEQ")) {
    property.refuseHere(ErrorCode::NotSupported, "is not supported");
  } else if (property.is("SALT_BUCKETS")) {
    if (!isNew) property.refuseHere(ErrorCode::SaltAltered, fixed);
    table.layout.saltBuckets = saltBucketsOf(property);
  } else if (property.is("DEFAULT_COLUMN_FAMILY")) {
    if (!isNew) property.refuseHere(ErrorCode::DefaultFamilyAltered, fixed);
    options.defaultFamily = property.text();
  } else if (property.is("GUIDE_POSTS_WIDTH")) {
    options.guidepostWidth.reset();
    if (!property.isNull()) options.guidepostWidth = property.number(0, INT64_MAX);
  } else if (property.is("ROW_TS_RETENTION")) {
    options.rowTsRetention.reset();
    if (!property.isNull()) options.rowTsRetention = property.number(0, INT32_MAX);
  } else if (property.is("COMPRESSION")) {
    if (!isKnownCompression(property.word())) property.refuse("NONE, LZ4, SNAPPY, GZ or ZSTD");
    options.compression = property.word();
  } else if (property.is("VERSIONS")) {
    options.versions = static_cast<int>(property.number(1, INT32_MAX));
  } else if (property.is("IMMUTABLE_ROWS")) {
    options.isImmutable = property.boolean();
  } else if (property.is("DISABLE_WAL")) {
    options.disablesLogSync = property.boolean();
  } else if (property.is("COLUMNAR")) {
    options.isColumnar = property.boolean();
  } else if (!applyTierProperty(property, table.tiers)) {
    ignoreIfKnown(property);
  }
}

}  // namespace

void applyTableProperties(const CommandContext& context, std::span<const ast::Property> properties,
                          PropertyMoment moment, Table& table) {
  for (const ast::Property& written : properties)
    applyToTable(Property(context, written), moment, table);
}

void applyIndexProperties(const CommandContext& context, std::span<const ast::Property> properties,
                          PropertyMoment moment, Index& index) {
  for (const ast::Property& written : properties) {
    const Property property(context, written);
    if (property.is("ANALYZER")) {
      if (index.kind != IndexKind::Fulltext || moment == PropertyMoment::Alteration)
        property.refuseHere(ErrorCode::BadProperty,
                            "can be set only when a full-text index is created");
      index.analyzer = Analyzer::nameOf(property.text());
    } else if (property.is("SALT_BUCKETS")) {
      if (index.hasPostings())
        property.refuseHere(ErrorCode::BadProperty,
                            "has no meaning for a full-text or inverted index");
      if (moment == PropertyMoment::Alteration)
        property.refuseHere(ErrorCode::SaltAltered, "can be set only when the index is created");
      if (index.kind == IndexKind::Local)
        property.refuseHere(ErrorCode::LocalIndexSalted, "of a LOCAL index is that of its table");
      index.layout.saltBuckets = saltBucketsOf(property);
    } else if (property.is("GUIDE_POSTS_WIDTH")) {
      property.refuseHere(ErrorCode::GuidepostWidthOnIndex,
                          "is set on the table, not on its index");
    } else if (property.is("COMPRESSION") || property.is("VERSIONS") ||
               property.is("DISABLE_WAL") || property.is("IMMUTABLE_ROWS") ||
               property.is("DEFAULT_COLUMN_FAMILY") || property.is("COLUMNAR") ||
               property.is("MULTI_TENANT")) {
      property.ignore("an index follows its table");
    } else {
      ignoreIfKnown(property);
    }
  }
}

void ignoreViewProperties(const CommandContext& context,
                          std::span<const ast::Property> properties) {
  for (const ast::Property& written : properties) {
    const Property property(context, written);
    if (property.is("GUIDE_POSTS_WIDTH"))
      property.refuseHere(ErrorCode::GuidepostWidthOnIndex, "is set on the table, not on its view");
    if (property.is("TTL") && timeToLiveOf(property))
      property.refuseHere(ErrorCode::NotSupported,
                          "is set on the table, not on its view. It can be a condition");
    const bool isTables = property.is("TTL") || property.is("IMMUTABLE_ROWS") ||
                          property.is("DISABLE_WAL") || property.is("MULTI_TENANT");
    isTables ? property.ignore("a view follows its table") : ignoreIfKnown(property);
  }
}

Mapping mappingOf(const CommandContext& context, std::span<const ast::Property> properties,
                  const Table& view) {
  Mapping mapping{.family = "default"};
  bool isUsuallyLittle = false;
  std::map<ColumnId, bool> isLittle;
  for (const ast::Property& written : properties) {
    const Property property(context, written);
    if (property.is("SOURCE")) {
      mapping.directory = property.path();
      if (isObjectUrl(mapping.directory)) property.refuse("a directory on this machine");
    } else if (property.is("FAMILY")) {
      mapping.family = property.text();
    } else if (property.is("BYTE_ORDER")) {
      if (property.word() != "BIG" && property.word() != "LITTLE")
        property.refuse("'BIG' or 'LITTLE'");
      const auto& [column, name] = written.name;
      if (column.empty()) {
        isUsuallyLittle = property.word() == "LITTLE";
      } else {
        const ColumnId id = resolveColumn(view, {.name = {column.back(), name.position}}).id;
        isLittle[id] = property.word() == "LITTLE";
      }
    } else {
      ignoreIfKnown(property);
    }
  }
  for (const Column& column : view.columns) {
    if (column.type.physical() != Physical::Bytes &&
        isLittle.try_emplace(column.id, isUsuallyLittle).first->second)
      mapping.littleEndian.push_back(column.id);
  }
  return mapping;
}

void finishProperties(const CommandContext& context, SchemaChange& change, const Table* before,
                      Table& table) {
  const Catalog& catalog = change.catalog();
  checkTenantColumn(catalog, before, table);
  finishTierPolicy(change, table);
  if (!table.folder.root.empty() && table.hasRowStore() && !table.layout.ranges)
    fail(ErrorCode::BadProperty, "COLD_FOLDER is for a table that has PARTITION BY RANGE.");
  if (table.ttl && !table.ttl->liveCondition.bound) {
    table.ttl =
        table.ttl->seconds > 0
            ? bindAgeLimit(catalog, table, table.ttl->seconds)
            : bindExpiryCondition(catalog, &context.session.engine().functions(), table,
                                  table.ttl->liveCondition.text, table.ttl->liveCondition.origin);
    if (table.ttl->liveCondition.mayUseLocalZone)
      fail(ErrorCode::BadProperty,
           "The time zones in a TTL must be constants other than LOCAL, which differs from one "
           "process to the next.");
  }
  std::erase(table.layout.values, writeTimeColumn);
  if (table.needsWriteTimes()) table.layout.addValue(writeTimeColumn);
  if (table.options.versions > 1 && !table.history) {
    // A commit between now and the change would keep no earlier version.
    change.excludeWriters(table);
    table.history = History{{.store = change.newStore(table)}, before ? change.now() : -1};
  } else if (table.options.versions == 1 && table.history) {
    table.history.reset();
    table.purgedUntil = change.now();
  }
}

std::optional<std::int64_t> statisticsWidth(const CommandContext& context,
                                            std::span<const ast::Property> properties) {
  std::optional<std::int64_t> width;
  for (const ast::Property& written : properties) {
    const Property property(context, written);
    if (property.is("PHOENIX.STATS.GUIDEPOST.WIDTH") || property.is("GUIDE_POSTS_WIDTH")) {
      width = property.number(0, INT64_MAX);
    } else {
      ignoreIfKnown(property);
    }
  }
  return width;
}

void checkSplitPoints(const CommandContext& context, std::span<const ast::Expression> points) {
  for (const ast::Expression& point : points) {
    if (point.as<ast::Row>()) {
      checkSplitPoints(context, point.arguments);
    } else {
      (void)context.evaluate(point, ErrorCode::SplitNotConstant, "A split point");
    }
  }
}

}  // namespace bennu
