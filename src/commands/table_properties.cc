#include "commands/table_properties.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>

#include <filesystem>
#include <map>
#include "binder/formula_binder.h"
#include "binder/name_resolution.h"
#include "common/clock.h"
#include "common/near_names.h"
#include "common/text.h"
#include "types/value_text.h"

namespace bennu {
namespace {

constexpr int mostSaltBuckets = 256;

constexpr auto ownProperties = std::to_array<std::string_view>(
    {"SALT_BUCKETS", "GUIDE_POSTS_WIDTH", "DEFAULT_COLUMN_FAMILY", "COMPRESSION", "VERSIONS",
     "IMMUTABLE_ROWS", "DISABLE_WAL", "COLUMNAR", "TTL", "MULTI_TENANT", "AUTO_PARTITION_SEQ"});

constexpr auto ignoredProperties = std::to_array<std::string_view>(
    {// Phoenix's.
     "APPEND_ONLY_SCHEMA", "CHANGE_DETECTION_ENABLED", "COLUMN_ENCODED_BYTES", "CONSISTENCY",
     "IMMUTABLE_STORAGE_SCHEME", "IS_STRICT_TTL", "PHYSICAL_TABLE_NAME", "SCHEMA_VERSION",
     "STORE_NULLS", "STREAMING_TOPIC_NAME", "TRANSACTIONAL", "TRANSACTION_PROVIDER",
     "UPDATE_CACHE_FREQUENCY", "USE_STATS_FOR_PARALLELIZATION",
     // HBase's.
     "BLOCKCACHE", "BLOCKSIZE", "BLOOMFILTER", "CACHE_BLOOMS_ON_WRITE", "CACHE_DATA_IN_L1",
     "CACHE_DATA_ON_WRITE", "CACHE_INDEX_ON_WRITE", "COMPACTION_ENABLED", "COMPRESSION_COMPACT",
     "COMPRESS_TAGS", "DATA_BLOCK_ENCODING", "DFS_REPLICATION", "DURABILITY", "ENCODE_ON_DISK",
     "EVICT_BLOCKS_ON_CLOSE", "FLUSH_POLICY", "INDEX_BLOCK_ENCODING", "IN_MEMORY",
     "IN_MEMORY_COMPACTION", "IS_MOB", "KEEP_DELETED_CELLS", "MAX_FILESIZE", "MEMSTORE_FLUSHSIZE",
     "MERGE_ENABLED", "MIN_VERSIONS", "MOB_THRESHOLD", "NEW_VERSION_BEHAVIOR",
     "NORMALIZATION_ENABLED", "NORMALIZER_TARGET_REGION_COUNT", "NORMALIZER_TARGET_REGION_SIZE",
     "PREFETCH_BLOCKS_ON_OPEN", "PRIORITY", "REGION_MEMSTORE_REPLICATION", "REGION_REPLICATION",
     "REPLICATION_SCOPE", "SPLIT_ENABLED", "SPLIT_POLICY", "STORAGE_POLICY"});

// A property whose value has been worked out, as text. A bare word is itself.
class Property {
 public:
  Property(const DefinitionContext& context, const ast::Property& written)
      : context_(context),
        name_(text::toUpperAscii(written.name.name.text)),
        at_(written.name.name.position) {
    if (const auto* word = written.value.as<ast::ColumnName>(); word && word->qualifiers.empty()) {
      value_ = word->name.text;
      return;
    }
    const TypedValue value = context.evaluate(written.value, ErrorCode::BadProperty, name_);
    if (value.value.isNull()) return;
    value_ = withPhysical(value.type.physical(),
                          [&]<typename T>() { return toText(value.value.as<T>(), value.type); });
  }

  [[nodiscard]] bool is(std::string_view name) const { return name_ == name; }
  [[nodiscard]] bool isNull() const { return !value_; }
  [[nodiscard]] std::string word() const { return text::toUpperAscii(value_.value_or("")); }

  [[nodiscard]] const std::string& text() const {
    if (!value_ || value_->empty()) refuse("a name");
    return *value_;
  }

  [[nodiscard]] bool boolean() const {
    if (word() != "TRUE" && word() != "FALSE") refuse("TRUE or FALSE");
    return word() == "TRUE";
  }

  [[nodiscard]] std::int64_t number(std::int64_t lowest, std::int64_t highest,
                                    ErrorCode code = ErrorCode::BadProperty) const {
    std::int64_t number = 0;
    if (!absl::SimpleAtoi(word(), &number) || number < lowest || number > highest) {
      refuse(highest == INT64_MAX ? fmt::format("a whole number of at least {}", lowest)
                                  : fmt::format("a whole number from {} to {}", lowest, highest),
             code);
    }
    return number;
  }

  [[nodiscard]] int saltBuckets() const {
    return static_cast<int>(number(0, mostSaltBuckets, ErrorCode::SaltOutOfRange));
  }

  [[noreturn]] void refuse(std::string_view wanted, ErrorCode code = ErrorCode::BadProperty) const {
    failAt(at_, code, "{} takes {}, not {}.", name_, wanted,
           text::excerpt(value_.value_or("NULL")));
  }

  [[noreturn]] void refuseHere(ErrorCode code, std::string_view reason) const {
    failAt(at_, code, "{} {}.", name_, reason);
  }

  void ignore(std::string_view reason) const {
    context_.outcome.warnings.push_back(fmt::format("{} is ignored: {}.", name_, reason));
  }

  // For a property that has no effect where it stands.
  void ignoreIfKnown() const {
    if (std::ranges::count(ignoredProperties, name_) > 0 || name_.starts_with("HBASE.") ||
        name_.starts_with("PHOENIX.")) {
      return ignore("it has a use only on HBase");
    }
    std::vector<std::string> known(ownProperties.begin(), ownProperties.end());
    if (std::ranges::count(known, name_) > 0)
      refuseHere(ErrorCode::BadProperty, "has no meaning here");
    known.insert(known.end(), ignoredProperties.begin(), ignoredProperties.end());
    failAt(at_, ErrorCode::BadProperty, "There is no property {}.{}", text::excerpt(name_),
           didYouMean(name_, known));
  }

 private:
  const DefinitionContext& context_;
  std::string name_;
  Position at_;
  std::optional<std::string> value_;
};

// A condition is bound later, when the table has its columns.
std::optional<TimeToLive> timeToLiveOf(const Property& property) {
  if (property.isNull() || property.word() == "NONE" || property.word() == "FOREVER")
    return std::nullopt;
  if (double number = 0; !absl::SimpleAtod(property.word(), &number))
    return TimeToLive{.survival = {.text = property.text()}};
  // The two ends are Phoenix's numbers for NONE and FOREVER.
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
  if (isMultiTenant && !table.stream && (key.size() < 2 || key.front().isNullable)) {
    fail(ErrorCode::BadTenantKey,
         "A multi-tenant table needs a key of two or more columns, the first of them NOT NULL.");
  }
}

void applyToTable(const Property& property, PropertyMoment moment, Table& table) {
  constexpr std::string_view fixed = "can be set only when the table is created";
  const bool isNew = moment == PropertyMoment::Creation;
  TableOptions& options = table.options;
  if (property.is("TTL")) {
    table.ttl = timeToLiveOf(property);
    if (table.stream && table.ttl && table.ttl->seconds == 0)
      property.refuse("seconds on a change stream");
  } else if (table.stream) {
    property.is("SALT_BUCKETS")
        ? property.ignore("a change stream is kept in the order of its positions")
        : property.ignoreIfKnown();
  } else if (property.is("MULTI_TENANT")) {
    options.isMultiTenant = property.boolean();
  } else if (property.is("AUTO_PARTITION_SEQ")) {
    property.refuseHere(ErrorCode::NotSupported, "is not supported");
  } else if (property.is("SALT_BUCKETS")) {
    if (!isNew) property.refuseHere(ErrorCode::SaltAltered, fixed);
    table.layout.saltBuckets = property.saltBuckets();
  } else if (property.is("DEFAULT_COLUMN_FAMILY")) {
    if (!isNew) property.refuseHere(ErrorCode::DefaultFamilyAltered, fixed);
    options.defaultFamily = property.text();
  } else if (property.is("GUIDE_POSTS_WIDTH")) {
    options.guidepostWidth.reset();
    if (!property.isNull()) options.guidepostWidth = property.number(0, INT64_MAX);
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
  } else {
    property.ignoreIfKnown();
  }
}

}  // namespace

void applyTableProperties(const DefinitionContext& context,
                          std::span<const ast::Property> properties, PropertyMoment moment,
                          Table& table) {
  for (const ast::Property& written : properties)
    applyToTable(Property(context, written), moment, table);
}

void applyIndexProperties(const DefinitionContext& context,
                          std::span<const ast::Property> properties, PropertyMoment moment,
                          Index& index) {
  for (const ast::Property& written : properties) {
    const Property property(context, written);
    if (property.is("SALT_BUCKETS")) {
      if (moment == PropertyMoment::Alteration)
        property.refuseHere(ErrorCode::SaltAltered, "can be set only when the index is created");
      if (index.kind == IndexKind::Local)
        property.refuseHere(ErrorCode::LocalIndexSalted, "of a LOCAL index is that of its table");
      index.layout.saltBuckets = property.saltBuckets();
    } else if (property.is("GUIDE_POSTS_WIDTH")) {
      property.refuseHere(ErrorCode::GuidepostWidthOnIndex,
                          "is set on the table, not on its index");
    } else if (property.is("COMPRESSION") || property.is("VERSIONS") ||
               property.is("DISABLE_WAL") || property.is("IMMUTABLE_ROWS") ||
               property.is("DEFAULT_COLUMN_FAMILY") || property.is("COLUMNAR") ||
               property.is("MULTI_TENANT")) {
      property.ignore("an index follows its table");
    } else {
      property.ignoreIfKnown();
    }
  }
}

void ignoreViewProperties(const DefinitionContext& context,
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
    isTables ? property.ignore("a view follows its table") : property.ignoreIfKnown();
  }
}

Mapping mappingOf(const DefinitionContext& context, std::span<const ast::Property> properties,
                  const Table& view) {
  Mapping mapping{.family = "default"};
  bool isUsuallyLittle = false;
  std::map<ColumnId, bool> isLittle;
  for (const ast::Property& written : properties) {
    const Property property(context, written);
    if (property.is("SOURCE")) {
      mapping.directory = std::filesystem::absolute(property.text()).lexically_normal();
    } else if (property.is("FAMILY")) {
      mapping.family = property.text();
    } else if (property.is("BYTE_ORDER")) {
      if (property.word() != "BIG" && property.word() != "LITTLE")
        property.refuse("'BIG' or 'LITTLE'");
      const auto& [column, name] = written.name;
      (column.empty()
           ? isUsuallyLittle
           : isLittle[resolveColumn(view, {.name = {column.back(), name.position}}).id]) =
          property.word() == "LITTLE";
    } else {
      property.ignoreIfKnown();
    }
  }
  for (const Column& column : view.columns) {
    if (column.type.physical() != Physical::Bytes &&
        isLittle.try_emplace(column.id, isUsuallyLittle).first->second)
      mapping.littleEndian.push_back(column.id);
  }
  return mapping;
}

void settleProperties(const DefinitionContext& context, SchemaChange& change, const Table* before,
                      Table& table) {
  const Catalog& catalog = change.catalog();
  checkTenantColumn(catalog, before, table);
  if (table.ttl && !table.ttl->survival.bound) {
    table.ttl = table.ttl->seconds > 0
                    ? bindAgeLimit(catalog, table, table.ttl->seconds)
                    : bindExpiryCondition(catalog, &context.session.engine().functions(), table,
                                          table.ttl->survival.text);
  }
  std::erase(table.layout.values, writeTimeColumn);
  if (table.needsWriteTimes()) table.layout.addValue(writeTimeColumn);
  if (table.options.versions > 1 && !table.history) {
    table.history = History{{.store = change.newStore(table)}, before ? currentTimeMillis() : -1};
  } else if (table.options.versions == 1 && table.history) {
    table.history.reset();
    table.forgottenUntil = currentTimeMillis();
  }
}

std::optional<std::int64_t> statisticsWidth(const DefinitionContext& context,
                                            std::span<const ast::Property> properties) {
  std::optional<std::int64_t> width;
  for (const ast::Property& written : properties) {
    const Property property(context, written);
    if (property.is("PHOENIX.STATS.GUIDEPOST.WIDTH") || property.is("GUIDE_POSTS_WIDTH")) {
      width = property.number(0, INT64_MAX);
    } else {
      property.ignoreIfKnown();
    }
  }
  return width;
}

void checkSplitPoints(const DefinitionContext& context, std::span<const ast::Expression> points) {
  for (const ast::Expression& point : points) {
    if (point.as<ast::Row>()) {
      checkSplitPoints(context, point.arguments);
    } else {
      (void)context.evaluate(point, ErrorCode::SplitNotConstant, "A split point");
    }
  }
}

}  // namespace bennu
