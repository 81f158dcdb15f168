#include "catalog/table_record.h"

#include <nlohmann/json.hpp>

#include "common/error.h"
#include "common/text.h"
#include "types/key_codec.h"

namespace bennu {

using Json = nlohmann::json;

// nlohmann finds these by their names.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)

void to_json(Json& json, const DataType& type) {
  json = {{"name", type.name()}, {"length", type.length}, {"scale", type.scale}};
}

void from_json(const Json& json, DataType& type) {
  const auto name = json.at("name").get<std::string>();
  const std::optional<DataType> named = findType(name);
  if (!named) fail(ErrorCode::Corruption, "The catalog is damaged: {} is not a type.", name);
  type = *named;
  json.at("length").get_to(type.length);
  json.at("scale").get_to(type.scale);
}

void to_json(Json& json, const Formula& formula) {
  json = {{"text", formula.text}, {"columns", formula.columns}};
}

void from_json(const Json& json, Formula& formula) {
  json.at("text").get_to(formula.text);
  json.at("columns").get_to(formula.columns);
}

void to_json(Json& json, const Column& column) {
  std::string defaultBytes;
  appendKeyPart(defaultBytes, {.type = column.type, .isNullable = true}, column.defaultValue);
  json = {{"id", column.id},
          {"name", column.name},
          {"family", column.family},
          {"type", column.type},
          {"nullable", column.isNullable},
          {"hidden", column.isHidden},
          {"default", text::toHex(defaultBytes)},
          {"defaultText", column.defaultText}};
  if (column.formula) json["formula"] = *column.formula;
}

void from_json(const Json& json, Column& column) {
  json.at("id").get_to(column.id);
  json.at("name").get_to(column.name);
  json.at("family").get_to(column.family);
  json.at("type").get_to(column.type);
  json.at("nullable").get_to(column.isNullable);
  json.at("hidden").get_to(column.isHidden);
  json.at("defaultText").get_to(column.defaultText);
  if (json.contains("formula")) column.formula = json["formula"].get<Formula>();
  const std::string defaultBytes = text::fromHex(json.at("default").get<std::string>());
  std::string_view bytes = defaultBytes;
  column.defaultValue = readKeyPart(bytes, {.type = column.type, .isNullable = true});
}

void to_json(Json& json, const KeyPart& part) {
  json = {{"column", part.column},
          {"type", part.type},
          {"nullable", part.isNullable},
          {"descending", part.isDescending}};
}

void from_json(const Json& json, KeyPart& part) {
  json.at("column").get_to(part.column);
  json.at("type").get_to(part.type);
  json.at("nullable").get_to(part.isNullable);
  json.at("descending").get_to(part.isDescending);
}

void to_json(Json& json, const RowLayout& layout) {
  json = {{"store", layout.store},
          {"saltBuckets", layout.saltBuckets},
          {"saltedParts", layout.saltedParts},
          {"key", layout.key},
          {"values", layout.values}};
}

void from_json(const Json& json, RowLayout& layout) {
  json.at("store").get_to(layout.store);
  json.at("saltBuckets").get_to(layout.saltBuckets);
  json.at("saltedParts").get_to(layout.saltedParts);
  json.at("key").get_to(layout.key);
  json.at("values").get_to(layout.values);
}

void to_json(Json& json, const Index& index) {
  json = {{"name", index.name},
          {"layout", index.layout},
          {"indexedColumns", index.indexedColumns},
          {"kind", index.kind},
          {"state", std::string(1, static_cast<char>(index.state))},
          {"unique", index.isUnique},
          {"outgoing", index.isOutgoing},
          {"failure", index.failure},
          {"lastDdlTime", index.lastDdlTime}};
  if (index.condition) json["condition"] = *index.condition;
}

void from_json(const Json& json, Index& index) {
  json.at("name").get_to(index.name);
  json.at("layout").get_to(index.layout);
  json.at("indexedColumns").get_to(index.indexedColumns);
  json.at("kind").get_to(index.kind);
  index.state = static_cast<IndexState>(json.at("state").get<std::string>().at(0));
  json.at("unique").get_to(index.isUnique);
  json.at("outgoing").get_to(index.isOutgoing);
  json.at("failure").get_to(index.failure);
  json.at("lastDdlTime").get_to(index.lastDdlTime);
  if (json.contains("condition")) index.condition = json["condition"].get<Formula>();
}

void to_json(Json& json, const TableOptions& options) {
  json = {{"defaultFamily", options.defaultFamily}, {"compression", options.compression},
          {"versions", options.versions},           {"immutable", options.isImmutable},
          {"disableWal", options.disablesLogSync},  {"columnar", options.isColumnar}};
  if (options.guidepostWidth) json["guidepostWidth"] = *options.guidepostWidth;
}

void from_json(const Json& json, TableOptions& options) {
  json.at("defaultFamily").get_to(options.defaultFamily);
  json.at("compression").get_to(options.compression);
  json.at("versions").get_to(options.versions);
  json.at("immutable").get_to(options.isImmutable);
  json.at("disableWal").get_to(options.disablesLogSync);
  json.at("columnar").get_to(options.isColumnar);
  if (json.contains("guidepostWidth")) options.guidepostWidth = json["guidepostWidth"];
}

// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)

std::string encodeTable(const Table& table) {
  Json json = {{"id", table.id},
               {"schema", table.name.schema},
               {"name", table.name.name},
               {"columns", table.columns},
               {"keyName", table.keyName},
               {"layout", table.layout},
               {"indexes", table.indexes},
               {"options", table.options},
               {"nextColumnId", table.nextColumnId},
               {"sequenceNumber", table.sequenceNumber},
               {"lastDdlTime", table.lastDdlTime}};
  if (const std::optional<ViewDefinition>& view = table.view) {
    json["view"] = {{"text", view->text},
                    {"schema", view->schema},
                    {"columnNames", view->columnNames},
                    {"sources", view->sources}};
  }
  // The reason for a failure may quote a path that is not UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Table decodeTable(std::string_view record) {
  try {
    const Json json = Json::parse(record);
    Table table;
    json.at("id").get_to(table.id);
    json.at("schema").get_to(table.name.schema);
    json.at("name").get_to(table.name.name);
    json.at("columns").get_to(table.columns);
    json.at("keyName").get_to(table.keyName);
    json.at("layout").get_to(table.layout);
    json.at("indexes").get_to(table.indexes);
    json.at("options").get_to(table.options);
    json.at("nextColumnId").get_to(table.nextColumnId);
    json.at("sequenceNumber").get_to(table.sequenceNumber);
    json.at("lastDdlTime").get_to(table.lastDdlTime);
    if (json.contains("view")) {
      const Json& view = json["view"];
      table.view = {view.at("text"), view.at("schema"), view.at("columnNames"), view.at("sources")};
    }
    return table;
  } catch (const Json::exception& error) {
    fail(ErrorCode::Corruption, "The catalog is damaged: {}", error.what());
  }
}

}  // namespace bennu
