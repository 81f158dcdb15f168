#include "storage/catalog/table_record.h"

#include <nlohmann/json.hpp>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/types/key_codec.h"

namespace bennu {
namespace {

using Json = nlohmann::json;

// Each kind of record lists its fields once, in a describe() overload that serves both Writer and
// Reader. An optional field is left out of the JSON when it has no value.

template <typename T>
concept Plain = std::is_scalar_v<T> || std::same_as<T, std::string>;

class Writer {
 public:
  template <typename T>
  static Json jsonOf(T& value) {
    if constexpr (Plain<T>) {
      return value;
    } else if constexpr (std::ranges::range<T>) {
      Json list = Json::array();
      for (auto& item : value) list.push_back(jsonOf(item));
      return list;
    } else {
      Writer writer;
      describe(writer, value);
      return std::move(writer.object_);
    }
  }

  template <typename T>
  void operator()(const char* name, T& value) {
    object_[name] = jsonOf(value);
  }
  template <typename T>
  void operator()(const char* name, std::optional<T>& value) {
    if (value) (*this)(name, *value);
  }
  // Leaves out an empty list, and any other value that is the default.
  template <typename T>
  void ifAny(const char* name, T& value) {
    if constexpr (std::ranges::range<T>) {
      if (!value.empty()) (*this)(name, value);
    } else {
      if (value != T()) (*this)(name, value);
    }
  }
  void operator()(const char* name, Value& value, const DataType& type) {
    std::string bytes;
    appendKeyPart(bytes, {.type = type, .isNullable = true}, value);
    object_[name] = text::toHex(bytes);
  }

 private:
  Json object_ = Json::object();
};

class Reader {
 public:
  explicit Reader(const Json& object) : object_(object) {}

  template <typename T>
  static void read(const Json& json, T& value) {
    if constexpr (Plain<T>) {
      json.get_to(value);
    } else if constexpr (std::ranges::range<T>) {
      for (const Json& item : json) read(item, value.emplace_back());
    } else {
      Reader reader(json);
      describe(reader, value);
    }
  }

  template <typename T>
  void operator()(const char* name, T& value) const {
    read(object_.at(name), value);
  }
  template <typename T>
  void operator()(const char* name, std::optional<T>& value) const {
    if (object_.contains(name)) (*this)(name, value.emplace());
  }
  template <typename T>
  void ifAny(const char* name, T& value) const {
    if (object_.contains(name)) (*this)(name, value);
  }
  void operator()(const char* name, Value& value, const DataType& type) const {
    const std::string encoded = text::fromHex(object_.at(name).get<std::string>());
    std::string_view bytes = encoded;
    value = readKeyPart(bytes, {.type = type, .isNullable = true});
  }

 private:
  const Json& object_;
};

template <typename Archive>
void describe(Archive& field, DataType& type) {
  std::string name(type.name());
  field("name", name);
  if (name != type.name()) {
    const std::optional<DataType> named = findType(name);
    if (!named) fail(ErrorCode::Corruption, "The catalog is damaged: {} is not a type.", name);
    type = *named;
  }
  field("length", type.length);
  field("scale", type.scale);
  field.ifAny("domain", type.domain);
}

template <typename Archive>
void describe(Archive& field, OwnedName& name) {
  field("tenant", name.tenant);
  field("schema", name.name.schema);
  field("name", name.name.name);
}

template <typename Archive>
void describe(Archive& field, StoredExpression& storedExpression) {
  field("text", storedExpression.text);
  field("columns", storedExpression.columns);
  field("view", storedExpression.view);
  field.ifAny("version", storedExpression.version);
  field.ifAny("dialect", storedExpression.origin.dialect);
  field.ifAny("timeZone", storedExpression.origin.timeZone);
}

template <typename Archive>
void describe(Archive& field, DynamicColumn& dynamic) {
  field("host", dynamic.host);
  field("name", dynamic.name);
}

template <typename Archive>
void describe(Archive& field, WrittenDefault& written) {
  field("expression", written.expression);
  field("schema", written.schema);
  field.ifAny("dialect", written.dialect);
}

template <typename Archive>
void describe(Archive& field, IdentityColumn& identity) {
  field("sequence", identity.sequence);
  field("always", identity.isAlways);
  field.ifAny("serial", identity.isSerial);
}

template <typename Archive>
void describe(Archive& field, Grant& grant) {
  field("user", grant.user);
  field("granted", grant.granted);
  field("revoked", grant.revoked);
}

template <typename Archive>
void describe(Archive& field, ObjectDetails& details) {
  field.ifAny("comment", details.comment);
  field.ifAny("owner", details.owner);
  field.ifAny("grants", details.grants);
}

template <typename Archive>
void describe(Archive& field, CheckConstraint& check) {
  field("name", check.name);
  field("condition", check.violation);
  field.ifAny("comment", check.comment);
}

template <typename Archive>
void describe(Archive& field, ForeignKey& key) {
  field("id", key.id);
  field("name", key.name);
  field("columns", key.columns);
  field("parent", key.parent);
  field("parentColumns", key.parentColumns);
  field("onDelete", key.rules.onDelete);
  field("onUpdate", key.rules.onUpdate);
  field("deferral", key.rules.deferral);
  field("matchFull", key.rules.matchesFull);
  field.ifAny("comment", key.comment);
}

template <typename Archive>
void describe(Archive& field, DroppedViewKey& key) {
  field("host", key.host);
  field("tenant", key.tenant);
  field("name", key.name);
}

template <typename Archive>
void describe(Archive& field, Column& column) {
  field("id", column.id);
  field("name", column.name);
  field("family", column.family);
  field("type", column.type);
  field("nullable", column.isNullable);
  field("hidden", column.isHidden);
  field("default", column.defaultValue, column.type);
  field("defaultText", column.defaultText);
  field("writtenDefault", column.writtenDefault);
  if (column.writtenDefault) field("writtenConstant", column.writtenDefault->constant, column.type);
  field("identity", column.identity);
  field("formula", column.storedExpression);
  field("lodging", column.dynamic);
  field.ifAny("comment", column.comment);
}

template <typename Archive>
void describe(Archive& field, KeyPart& part) {
  field("column", part.column);
  field("type", part.type);
  field("nullable", part.isNullable);
  field("descending", part.isDescending);
}

template <typename Archive>
void describe(Archive& field, RowLayout& layout) {
  field("store", layout.store);
  field("saltBuckets", layout.saltBuckets);
  field("saltedParts", layout.saltedParts);
  field("key", layout.key);
  field("values", layout.values);
}

template <typename Archive>
void describeBytes(Archive& field, const char* name, std::string& bytes) {
  std::string digits = text::toHex(bytes);
  field(name, digits);
  bytes = text::fromHex(digits);
}

template <typename Archive>
void describe(Archive& field, Range& range) {
  field("id", range.id);
  field("text", range.text);
  describeBytes(field, "low", range.low);
  describeBytes(field, "high", range.high);
  field("archived", range.isArchived);
  field("archivedRows", range.archivedRows);
}

template <typename Archive>
void describe(Archive& field, Ranges& ranges) {
  field("column", ranges.column);
  field("list", ranges.list);
  field("lastId", ranges.lastId);
}

template <typename Archive>
void describe(Archive& field, FileLocation& location) {
  field("root", location.root);
  field("path", location.path);
}

template <typename Archive>
void describe(Archive& field, IndexedView& view) {
  field("id", view.id);
  field("name", view.name);
  field("lodgers", view.dynamicColumns);
}

template <typename Archive>
void describe(Archive& field, Index& index) {
  field("name", index.name);
  field("layout", index.layout);
  field("indexedColumns", index.indexedColumns);
  field("kind", index.kind);
  field("state", index.state);
  field("unique", index.isUnique);
  field.ifAny("constraint", index.isConstraint);
  field("outgoing", index.isBeingReplaced);
  field.ifAny("stale", index.isStale);
  field("failure", index.failure);
  field("lastDdlTime", index.lastDdlTime);
  field("condition", index.condition);
  field("view", index.view);
  field.ifAny("comment", index.comment);
  field.ifAny("analyzer", index.analyzer);
  field.ifAny("analyzerVersion", index.analyzerVersion);
}

template <typename Archive>
void describe(Archive& field, TableOptions& options) {
  field("defaultFamily", options.defaultFamily);
  field("compression", options.compression);
  field("versions", options.versions);
  field("immutable", options.isImmutable);
  field("disableWal", options.disablesLogSync);
  field("columnar", options.isColumnar);
  field("multiTenant", options.isMultiTenant);
  field("guidepostWidth", options.guidepostWidth);
  field("rowTsRetention", options.rowTsRetention);
}

template <typename Archive>
void describe(Archive& field, TimeToLive& ttl) {
  field("seconds", ttl.seconds);
  field("survival", ttl.liveCondition);
}

template <typename Archive>
void describe(Archive& field, History& history) {
  field("store", history.layout.store);
  field("since", history.since);
}

template <typename Archive>
void describe(Archive& field, Mapping& mapping) {
  field("directory", mapping.directory);
  field("family", mapping.family);
  field("littleEndian", mapping.littleEndian);
}

template <typename Archive>
void describe(Archive& field, ViewDefinition& view) {
  field("text", view.text);
  field("schema", view.schema);
  field("columnNames", view.columnNames);
  field("sources", view.sources);
  field("kind", view.kind);
  field("mapping", view.mapping);
  field("sharesRows", view.sharesRows);
  field("ownColumns", view.ownColumns);
  field("droppedColumns", view.droppedColumns);
  field.ifAny("dialect", view.dialect);
}

template <typename Archive>
void describe(Archive& field, StreamDefinition& stream) {
  field("source", stream.source);
  field("pre", stream.images.pre);
  field("change", stream.images.change);
  field("post", stream.images.post);
  field.ifAny("startsAfter", stream.startsAfter);
}

template <typename Kind, typename Archive>
void describeCase(Archive& field, const char* name, TableKind& kind) {
  std::optional<Kind> value;
  if (const Kind* held = std::get_if<Kind>(&kind)) value = *held;
  field(name, value);
  if (value) kind = std::move(*value);
}

// Views and change streams each have a JSON field of their own. The field "medium" distinguishes
// the other kinds. System tables are never stored.
template <typename Archive>
void describeKind(Archive& field, TableKind& kind) {
  enum class Medium : std::uint8_t { Store, Parquet, External };
  Medium medium = Medium::Store;
  if (std::holds_alternative<ParquetTable>(kind)) medium = Medium::Parquet;
  if (std::holds_alternative<ExternalTable>(kind)) medium = Medium::External;
  field("medium", medium);
  if (medium == Medium::Parquet) kind = ParquetTable();
  if (medium == Medium::External) {
    if (!std::holds_alternative<ExternalTable>(kind)) kind = ExternalTable();
    field.ifAny("declaredColumns", std::get<ExternalTable>(kind).hasDeclaredColumns);
  }
  describeCase<ViewDefinition>(field, "view", kind);
  describeCase<StreamDefinition>(field, "stream", kind);
}

template <typename Archive>
void describe(Archive& field, TierPolicy::Age& age) {
  field("count", age.count);
  field("unit", age.unit);
}

template <typename Archive>
void describe(Archive& field, KafkaTopic& topic) {
  field("brokers", topic.brokers);
  field("name", topic.name);
  field("protocol", topic.protocol);
  field("mechanism", topic.mechanism);
  field("user", topic.user);
  field("passwordFile", topic.passwordFile);
  field("passwordVariable", topic.passwordVariable);
  field("caFile", topic.caFile);
  field("certificateFile", topic.certificateFile);
  field("keyFile", topic.keyFile);
}

template <typename Archive>
void describe(Archive& field, PipelineDefinition::Field& declared) {
  field("name", declared.name);
  field("type", declared.type);
}

template <typename Archive>
void describe(Archive& field, PipelineDefinition& pipeline) {
  field("id", pipeline.id);
  field("name", pipeline.name);
  field("paused", pipeline.isPaused);
  field("skips", pipeline.skipsAllowed);
  field("topic", pipeline.topic);
  field("format", pipeline.format);
  field("delimiter", pipeline.delimiter);
  field("dateFormat", pipeline.datePattern);
  field("fields", pipeline.fields);
  field("columns", pipeline.columns);
  field("query", pipeline.query);
  field("schema", pipeline.schema);
  field("dialect", pipeline.origin.dialect);
  field("timeZone", pipeline.origin.timeZone);
}

template <typename Archive>
void describe(Archive& field, Table& table) {
  field("id", table.id);
  field("tenant", table.tenant);
  field("schema", table.name.schema);
  field("name", table.name.name);
  field("columns", table.columns);
  field("keyName", table.keyName);
  field("layout", table.layout);
  field("indexes", table.indexes);
  field.ifAny("checks", table.checks);
  field.ifAny("foreignKeys", table.foreignKeys);
  field.ifAny("droppedViewKeys", table.droppedViewKeys);
  field("options", table.options);
  field("nextColumnId", table.nextColumnId);
  field("sequenceNumber", table.sequenceNumber);
  field("lastDdlTime", table.lastDdlTime);
  field("definedAt", table.definedAt);
  field("rowTsColumn", table.rowTsColumn);
  field("rowTimestampColumn", table.rowTimestampColumn);
  field("ttl", table.ttl);
  field("history", table.history);
  field("forgottenUntil", table.purgedUntil);

  field("streamId", table.streamId);
  describeKind(field, table.kind);
  field("folder", table.folder);
  field("partitionInterval", table.tiers.interval);
  field("archiveAfter", table.tiers.archiveAfter);
  field("dropAfter", table.tiers.dropAfter);
  field.ifAny("pipelines", table.pipelines);
  describe(field, table.details);
  field.ifAny("keyComment", table.keyComment);

  std::optional<Ranges> ranges =
      table.layout.ranges ? std::optional(*table.layout.ranges) : std::nullopt;
  field("ranges", ranges);
  if (ranges) table.setRanges(std::move(*ranges));
}

template <typename Archive>
void describe(Archive& field, NativeFunction::Parameter& parameter) {
  field("type", parameter.type);
  field("constant", parameter.isConstant);
  field("default", parameter.defaultValue, parameter.type);
  field("lowest", parameter.lowest, parameter.type);
  field("highest", parameter.highest, parameter.type);
}

template <typename Archive>
void describe(Archive& field, NativeFunction& function) {
  field("name", function.name);
  field("parameters", function.parameters);
  field("result", function.result);
  field("symbol", function.symbol);
  field("library", function.library);
}

template <typename Archive>
void describe(Archive& field, SequenceRecord& sequence) {
  field("name", sequence.name);
  field("start", sequence.start);
  field("increment", sequence.increment);
  field("lowest", sequence.lowest);
  field("highest", sequence.highest);
  field("cacheSize", sequence.cacheSize);
  field("cycles", sequence.cycles);
  field("unreserved", sequence.unreserved.value);
  field("pastLimit", sequence.unreserved.isPastLimit);
  field.ifAny("called", sequence.isCalled);
}

template <typename Record>
std::string encode(Record record) {
  // Invalid UTF-8 is replaced, because Index::failure may quote a path that is not UTF-8.
  return Writer::jsonOf(record).dump(-1, ' ', false, Json::error_handler_t::replace);
}

template <typename Record>
Record decode(std::string_view text) {
  try {
    Record record;
    Reader::read(Json::parse(text), record);
    return record;
  } catch (const Json::exception& error) {
    fail(ErrorCode::Corruption, "The catalog is damaged: {}", error.what());
  }
}

}  // namespace

std::string encodeTable(const Table& table) { return encode(table); }
Table decodeTable(std::string_view record) { return decode<Table>(record); }

std::string encodeFunction(const NativeFunction& function) { return encode(function); }
NativeFunction decodeFunction(std::string_view record) { return decode<NativeFunction>(record); }

std::string encodeSequence(const SequenceRecord& sequence) { return encode(sequence); }
SequenceRecord decodeSequence(std::string_view record) { return decode<SequenceRecord>(record); }

std::string encodeDetails(const ObjectDetails& details) { return encode(details); }
ObjectDetails decodeDetails(std::string_view record) { return decode<ObjectDetails>(record); }

}  // namespace bennu
