// What the files of PostgreSQL's functions share.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/functions/generic_function.h"
#include "base/functions/operator_names.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/array_value.h"

namespace bennu::postgres {

using Text = std::string_view;
using Values = std::span<const Value>;
using std::int32_t;
using std::int64_t;

using Int4 = Tagged<TypeId::Integer, int64_t>;
using LocalDate = Tagged<TypeId::LocalDate, int64_t>;
using LocalTime = Tagged<TypeId::LocalTime, int64_t>;
using LocalTimestamp = Tagged<TypeId::LocalTimestamp, Timestamp>;
using JsonbText = Tagged<TypeId::Jsonb, Text>;
using Texts = Tagged<TypeId::Varchar, Text, true>;

// These types own their bytes, and so can be results.
using Bytea = Tagged<TypeId::Varbinary, std::string>;
using Jsonb = Tagged<TypeId::Jsonb, std::string>;
using TextArray = Tagged<TypeId::Varchar, std::string, true>;

// Adds a signature of one function for each lambda.
template <typename... Bodies>
void define(FunctionRegistry& registry, const ScalarInfo& info, const Bodies&... bodies) {
  (registry.add(scalar(info, bodies)), ...);
}

// Returns a body that gives NULL if any argument is NULL.
inline RowBody strict(RowBody body) {
  return [body = std::move(body)](Values values, TypeList types) {
    return std::ranges::any_of(values, &Value::isNull) ? Value() : body(values, types);
  };
}

template <typename... Args>
[[noreturn]] void failArgument(fmt::format_string<Args...> format, const Args&... args) {
  failAs(states::invalidParameterValue, {}, ErrorCode::IllegalData, format, args...);
}

[[noreturn]] inline void failOutOfRange(Text type) {
  failAs(states::numericValueOutOfRange, {}, ErrorCode::Arithmetic,
         "The result is out of range for {}.", type);
}

inline void appendText(TextArray& array, std::optional<Text> element) {
  arrays::append(array.value, DataType::arrayOf(TypeId::Varchar),
                 element ? Value(*element) : Value());
}

inline std::vector<std::optional<std::string>> textsOf(Texts array) {
  const VectorBuffer elements = arrays::decode(array.value, DataType::arrayOf(TypeId::Varchar));
  std::vector<std::optional<std::string>> texts(elements.size());
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (!elements.isNull(i)) texts[i] = elements.data<Text>()[i];
  }
  return texts;
}

}  // namespace bennu::postgres
