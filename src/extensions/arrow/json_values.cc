#include "extensions/arrow/json_values.h"

#include <absl/strings/escaping.h>
#include <absl/time/time.h>
#include <arrow/array.h>
#include <arrow/extension_type.h>
#include <arrow/scalar.h>
#include <arrow/util/float16.h>
#include <arrow/visit_array_inline.h>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "extensions/arrow/value_conversion.h"

namespace bennu::files {
namespace {

absl::Duration durationOf(std::int64_t ticks, arrow::TimeUnit::type unit) {
  switch (unit) {
    case arrow::TimeUnit::SECOND: return absl::Seconds(ticks);
    case arrow::TimeUnit::MILLI: return absl::Milliseconds(ticks);
    case arrow::TimeUnit::MICRO: return absl::Microseconds(ticks);
    default: return absl::Nanoseconds(ticks);
  }
}

// Visits an array to append its value at one row, which is not NULL.
class JsonAppender {
 public:
  JsonAppender(std::string& json, std::int64_t row) : json_(json), row_(row) {}

  template <typename Array>
  // NOLINTNEXTLINE(readability-identifier-naming): Arrow calls it by this name.
  arrow::Status Visit(const Array& values) {
    using Type = Array::TypeClass;
    if constexpr (std::same_as<Type, arrow::StructType>) {
      appendStruct(values);
    } else if constexpr (std::same_as<Type, arrow::MapType>) {
      appendMap(values);
    } else if constexpr (requires { values.value_slice(row_); }) {
      appendList(*values.values(), values.value_offset(row_), values.value_length(row_));
    } else if constexpr (std::same_as<Type, arrow::DictionaryType>) {
      appendJson(json_, *values.dictionary(), values.GetValueIndex(row_));
    } else if constexpr (std::same_as<Type, arrow::ExtensionType>) {
      appendExtension(values);
    } else {
      appendScalar(values);
    }
    return {};
  }

 private:
  template <typename Array>
  void appendScalar(const Array& values) {
    using Type = Array::TypeClass;
    if constexpr (arrow::is_integer_type<Type>::value || std::same_as<Type, arrow::BooleanType> ||
                  std::same_as<Type, arrow::DurationType>) {
      json_ += std::format("{}", values.Value(row_));
    } else if constexpr (std::same_as<Type, arrow::HalfFloatType>) {
      appendFloating(arrow::util::Float16::FromBits(values.Value(row_)).ToFloat());
    } else if constexpr (arrow::is_floating_type<Type>::value) {
      appendFloating(values.Value(row_));
    } else if constexpr (arrow::is_decimal_type<Type>::value) {
      json_ += values.FormatValue(row_);
    } else if constexpr (std::same_as<Type, arrow::TimestampType>) {
      const auto unit = static_cast<const arrow::TimestampType&>(*values.type()).unit();
      appendString(absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ",
                                    absl::UnixEpoch() + durationOf(values.Value(row_), unit),
                                    absl::UTCTimeZone()));
    } else if constexpr (requires { std::string_view(values.GetView(row_)); }) {
      const std::string_view bytes = values.GetView(row_);
      const bool isText =
          arrow::is_string(values.type_id()) || values.type_id() == arrow::Type::STRING_VIEW;
      isText ? appendString(bytes) : appendString(absl::Base64Escape(bytes));
    } else {
      PARQUET_ASSIGN_OR_THROW(const std::shared_ptr<arrow::Scalar> scalar, values.GetScalar(row_));
      appendString(scalar->ToString());
    }
  }

  void appendString(std::string_view text) { json_ += nlohmann::json(text).dump(); }

  void appendFloating(std::floating_point auto number) {
    if (std::isnan(number)) return appendString("NaN");
    if (std::isinf(number)) return appendString(number > 0 ? "Infinity" : "-Infinity");
    json_ += std::format("{}", number);
  }

  void appendList(const arrow::Array& elements, std::int64_t first, std::int64_t count) {
    json_ += '[';
    for (std::int64_t i = 0; i < count; ++i) {
      if (i > 0) json_ += ',';
      appendJson(json_, elements, first + i);
    }
    json_ += ']';
  }

  void appendStruct(const arrow::StructArray& structs) {
    json_ += '{';
    for (int i = 0; i < structs.num_fields(); ++i) {
      if (i > 0) json_ += ',';
      appendString(structs.type()->field(i)->name());
      json_ += ':';
      appendJson(json_, *structs.field(i), row_);
    }
    json_ += '}';
  }

  // A key that is not a string in JSON is written as a string that holds its JSON.
  void appendMap(const arrow::MapArray& maps) {
    json_ += '{';
    for (std::int64_t i = maps.value_offset(row_); i < maps.value_offset(row_ + 1); ++i) {
      if (i > maps.value_offset(row_)) json_ += ',';
      std::string key;
      appendJson(key, *maps.keys(), i);
      if (key.starts_with('"')) {
        json_ += key;
      } else {
        appendString(key);
      }
      json_ += ':';
      appendJson(json_, *maps.items(), i);
    }
    json_ += '}';
  }

  void appendExtension(const arrow::ExtensionArray& values) {
    const std::string name = values.extension_type()->extension_name();
    if (name != "arrow.uuid" && name != "arrow.json")
      return appendJson(json_, *values.storage(), row_);
    PARQUET_ASSIGN_OR_THROW(const std::shared_ptr<arrow::Scalar> scalar,
                            values.storage()->GetScalar(row_));
    const std::string_view bytes = dynamic_cast<const arrow::BaseBinaryScalar&>(*scalar).view();
    if (name == "arrow.uuid") return appendString(formatUuid(bytes));
    if (nlohmann::json::accept(bytes)) {
      json_ += bytes;
    } else {
      appendString(bytes);
    }
  }

  std::string& json_;
  std::int64_t row_;
};

}  // namespace

void appendJson(std::string& json, const arrow::Array& values, std::int64_t row) {
  if (values.IsNull(row)) {
    json += "null";
    return;
  }
  JsonAppender appender(json, row);
  PARQUET_THROW_NOT_OK(arrow::VisitArrayInline(values, &appender));
}

}  // namespace bennu::files
