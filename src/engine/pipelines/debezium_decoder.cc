// Decodes Debezium's envelopes in JSON, with or without the schema that Kafka Connect can add.
#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/json_text.h"
#include "engine/pipelines/json_fields.h"

namespace bennu {
namespace {

// Returns an empty view if the object lacks the member.
std::string_view memberNamed(const json::Members& members, std::string_view name) {
  const auto found = std::ranges::find(members, name, &json::Members::value_type::first);
  return found == members.end() ? std::string_view() : found->second;
}

std::string_view memberNamed(std::string_view object, std::string_view name) {
  return object.starts_with('{') ? memberNamed(json::membersOf(object), name) : std::string_view();
}

std::string plainText(std::string_view value) {
  return value.starts_with('"') ? json::unquote(value) : std::string(value);
}

// What the schema says of a column whose JSON value is not its plain value.
struct LogicalType {
  std::string name;  // The last part of its name, such as MicroTimestamp.
  std::string scale;
};

// Returns the logical types of the columns of a row, by name.
std::map<std::string, LogicalType> logicalTypesOf(std::string_view schema) {
  const auto fieldsOf = [](std::string_view structure) {
    const std::string_view list = memberNamed(structure, "fields");
    return list.starts_with('[') ? json::elementsOf(list) : std::vector<std::string_view>();
  };
  std::map<std::string, LogicalType> types;
  for (const std::string_view part : fieldsOf(schema)) {
    if (plainText(memberNamed(part, "field")) != "after") continue;
    for (const std::string_view column : fieldsOf(part)) {
      const std::string name = plainText(memberNamed(column, "name"));
      types[plainText(memberNamed(column, "field"))] = {
          name.substr(name.rfind('.') + 1),
          plainText(memberNamed(memberNamed(column, "parameters"), "scale"))};
    }
  }
  return types;
}

// Kafka Connect writes a decimal's digits in Base64, as a big-endian number in two's complement.
std::string decimalText(std::string_view value, std::string_view scaleText) {
  std::string bytes;
  int scale = 0;
  if (!absl::Base64Unescape(plainText(value), &bytes) || bytes.empty() ||
      bytes.size() > sizeof(Int128) || !absl::SimpleAtoi(scaleText, &scale))
    fail(ErrorCode::IllegalData, "{} is not a decimal of at most 38 digits.", text::excerpt(value));
  UInt128 digits = (bytes.front() & 0x80) != 0 ? ~UInt128{0} : 0;
  for (const char byte : bytes) digits = digits << 8 | static_cast<unsigned char>(byte);
  return fmt::format("{}E{}", static_cast<Int128>(digits), -std::int64_t{scale});
}

std::string timeOfDayText(Int128 nanos) {
  const auto seconds = static_cast<std::int64_t>(nanos / calendar::nanosPerSecond);
  return fmt::format("{:02}:{:02}:{:02}.{:09}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                     static_cast<std::int64_t>(nanos % calendar::nanosPerSecond));
}

// Returns the text of a number that stands for a date or a time, or nothing if it is a plain
// number.
std::optional<std::string> temporalText(std::int64_t count, std::string_view logicalType,
                                        const DataType& column) {
  constexpr std::int64_t nanosPerDay = calendar::secondsPerDay * calendar::nanosPerSecond;
  constexpr std::int64_t maxDays = 3'000'000;
  const bool isTimeOfDay = column.id == TypeId::LocalTime || column.id == TypeId::Time;
  if (!column.isTemporal() && !isTimeOfDay) return std::nullopt;
  std::int64_t unit =
      logicalType.starts_with("Micro") ? calendar::nanosPerMicro : calendar::nanosPerMilli;
  if (logicalType.starts_with("Nano")) unit = 1;
  if (logicalType.ends_with("Time")) return timeOfDayText(Int128{count} * unit);
  if (logicalType.ends_with("Timestamp")) return timestampText(count, unit);
  if (isTimeOfDay)
    fail(ErrorCode::IllegalData,
         "The unit of the time of day {} is not known, because the message has no schema.", count);
  return timestampText(
      count, logicalType == "Date" || count / maxDays == 0 ? nanosPerDay : likelyUnitOf(count));
}

class DebeziumDecoder final : public MessageDecoder {
 public:
  DebeziumDecoder(std::span<const Column> fields, WorkerPool& pool) : fields_(fields, pool) {}

  void decode(std::span<const kafka::Message> messages, Visitor visit) override {
    fields_.forEachObject(
        messages, [&](const kafka::Message& message, const json::Members& members) {
          useSchema(memberNamed(members, "schema"));
          const std::string_view payload = memberNamed(members, "payload");
          if (payload == "null") return;
          readEnvelope(message, payload.starts_with('{') ? json::membersOf(payload) : members);
          visit(fields_.row());
        });
  }

 private:
  void readEnvelope(const kafka::Message& message, const json::Members& envelope) {
    const std::string operation = plainText(memberNamed(envelope, "op"));
    if (operation != "c" && operation != "r" && operation != "u" && operation != "d")
      fail(ErrorCode::IllegalData,
           "The message's \"op\" is {:?}, and a pipeline takes Debezium's c, r, u and d.",
           text::excerpt(operation));
    const std::string_view side = operation == "d" ? "before" : "after";
    const std::string_view row = memberNamed(envelope, side);
    if (!row.starts_with('{'))
      fail(ErrorCode::IllegalData, "The message has no row in {:?}.", side);
    fields_.startRow(message, operation == "d");
    for (const auto& [name, value] : json::membersOf(row)) set(name, value);
  }

  void useSchema(std::string_view schema) {
    if (schema == schema_) return;
    types_ = logicalTypesOf(schema);
    schema_ = schema;
  }

  void set(const std::string& name, std::string_view value) {
    // PostgreSQL's connector sends this, as text or in Base64, for a large value that has not
    // changed.
    constexpr auto unchanged = std::to_array<std::string_view>(
        {R"("__debezium_unavailable_value")", R"("X19kZWJleml1bV91bmF2YWlsYWJsZV92YWx1ZQ==")"});
    const std::optional<std::size_t> position = fields_.find(name);
    if (!position || std::ranges::count(unchanged, value) > 0) return;
    const Column& column = fields_.field(*position);
    if (fields_.row().isDeletion && !column.isKey() && column.type.id != TypeId::Timestamp) return;
    const LogicalType& logical = types_.try_emplace(name).first->second;
    std::optional<std::string> text;
    if (std::int64_t count = 0; absl::SimpleAtoi(value, &count)) {
      text = temporalText(count, logical.name, column.type);
    } else if (logical.name == "Decimal" && value.starts_with('"')) {
      text = decimalText(value, logical.scale);
    } else if (column.type.isNumber() && value.starts_with('{')) {
      text = decimalText(memberNamed(value, "value"), memberNamed(value, "scale"));
    } else if (column.type.isJson() && value.starts_with('"')) {
      text = json::unquote(value);
    }
    text ? fields_.setText(*position, *text) : fields_.setJson(*position, value);
  }

  JsonFields fields_;
  std::string schema_;
  std::map<std::string, LogicalType> types_;
};

}  // namespace

std::unique_ptr<MessageDecoder> makeDebeziumDecoder(std::span<const Column> fields,
                                                    WorkerPool& pool) {
  return std::make_unique<DebeziumDecoder>(fields, pool);
}

}  // namespace bennu
