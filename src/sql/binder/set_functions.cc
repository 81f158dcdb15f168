#include "sql/binder/set_functions.h"

#include <algorithm>
#include <array>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "base/functions/operator_names.h"
#include "sql/binder/typing.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

class SetBinder {
 public:
  SetBinder(BindContext& context, logical::Unnest& unnest, Position at)
      : context_(context), unnest_(unnest), typing_(context, at), at_(at) {}

  std::vector<Field> bind(const std::string& function, std::vector<ExprPtr> arguments) {
    if (function.starts_with("JSON")) return bindJson(function, arguments);
    if (function == "GENERATE_SERIES") return {{"", bindSeries(std::move(arguments))}};
    if (function == "REGEXP_MATCHES")
      return {{"", elementsOf(typing_.call("~REGEXP_MATCHES", std::move(arguments)),
                              DataType::arrayOf(TypeId::Varchar))}};
    if (function == "REGEXP_SPLIT_TO_TABLE")
      return {{"", elementsOf(typing_.call("REGEXP_SPLIT_TO_ARRAY", std::move(arguments)))}};
    if (function == "STRING_TO_TABLE")
      return {{"", elementsOf(typing_.call("STRING_TO_ARRAY", std::move(arguments)))}};
    if (function == "GENERATE_SUBSCRIPTS")
      return {{"", bindSeries({typing_.call("ARRAY_LOWER", arguments),
                               typing_.call("ARRAY_UPPER", arguments)})}};
    if (arguments.empty() || (function != "UNNEST" && arguments.size() > 1))
      failAt(at_, ErrorCode::FunctionNotFound, "{} does not take {} arguments.", function,
             arguments.size());
    // No table is a partition, so each is its own only ancestor.
    if (function == "PG_PARTITION_ANCESTORS")
      return {{"RELID", elementsOf(typing_.call(
                            operators::makeArray,
                            {typing_.cast(arguments[0], {TypeId::BigInt, Domain::RegClass})}))}};
    std::vector<Field> fields;
    for (const ExprPtr& array : arguments)
      fields.push_back({arguments.size() > 1 ? "UNNEST" : "", elementsOf(array)});
    if (function == "_PG_EXPANDARRAY")
      return {
          {"X", fields[0].value},
          {"N", typing_.cast(countTo(typing_.call("CARDINALITY", arguments)), TypeId::Integer)}};
    if (function != "PG_OPTIONS_TO_TABLE") return fields;
    const auto part = [&](std::string_view pattern) {
      return typing_.call("SUBSTRING",
                          {fields[0].value, makeConstant(Value(pattern), TypeId::Varchar)});
    };
    return {{"OPTION_NAME", part("^[^=]*")}, {"OPTION_VALUE", part("=(.*)")}};
  }

 private:
  ExprPtr add(const ExprPtr& list, const DataType& type) {
    return logical::readOf(*unnest_.lists.emplace_back(list, Slot{context_.newSlot(), type}).slot,
                           "UNNEST");
  }

  ExprPtr countTo(const ExprPtr& count) { return add(count, TypeId::BigInt); }

  ExprPtr elementsOf(const ExprPtr& array, std::optional<DataType> type = {}) {
    if (!array->type.isArray())
      failAs(states::undefinedFunction, at_, ErrorCode::TypeMismatch,
             "UNNEST takes an ARRAY, not {}.", array->type.name());
    return add(array, type.value_or(array->type.elementType()));
  }

  // A series of integers is counted, and never held as an array.
  ExprPtr bindSeries(std::vector<ExprPtr> arguments) {
    const ExprPtr one = makeConstant(Value(std::int64_t{1}), TypeId::Integer);
    if (arguments.size() == 2) arguments.push_back(one);
    if (!std::ranges::all_of(arguments, [](const ExprPtr& each) {
          return each->type.isIntegral() || each->type.isUntyped();
        }))
      return elementsOf(typing_.call("~GENERATE_SERIES", std::move(arguments)));
    const bool isWide = std::ranges::any_of(
        arguments, [](const ExprPtr& each) { return each->type.id == TypeId::BigInt; });
    const DataType type = isWide ? TypeId::BigInt : TypeId::Integer;
    for (ExprPtr& argument : arguments) argument = typing_.widen(argument, type);
    const ExprPtr position = countTo(typing_.call("~SERIES LENGTH", arguments));
    if (arguments[0]->dependence == Dependence::Volatile ||
        arguments[2]->dependence == Dependence::Volatile)
      failAt(at_, ErrorCode::NotSupported,
             "The start and the step of GENERATE_SERIES cannot be random. Compute them in a "
             "derived table.");
    return typing_.cast(
        typing_.call("+", {arguments[0],
                           typing_.call("*", {typing_.call("-", {position, one}), arguments[2]})}),
        type);
  }

  std::vector<Field> bindJson(const std::string& function, const std::vector<ExprPtr>& arguments) {
    const auto partsOf = [&](std::string_view kind) {
      return elementsOf(typing_.call(
          fmt::format("~{} {}", function.substr(0, function.find('_')), kind), arguments));
    };
    if (function.ends_with("_KEYS")) return {{"", partsOf("KEYS")}};
    const bool isOfObject = function.find("_EACH") != std::string::npos;
    ExprPtr value = partsOf(isOfObject ? "VALUES" : "ELEMENTS");
    if (function.ends_with("_TEXT"))
      value =
          typing_.call("#>>", {value, makeConstant(Value(""), DataType::arrayOf(TypeId::Varchar))});
    if (isOfObject) return {{"KEY", partsOf("KEYS")}, {"VALUE", value}};
    return {{"VALUE", value}};
  }

  BindContext& context_;
  logical::Unnest& unnest_;
  Typing typing_;
  Position at_;
};

}  // namespace

bool returnsSet(std::string_view function) {
  constexpr auto plain = std::to_array<std::string_view>(
      {"UNNEST", "GENERATE_SERIES", "GENERATE_SUBSCRIPTS", "REGEXP_MATCHES",
       "REGEXP_SPLIT_TO_TABLE", "STRING_TO_TABLE", "_PG_EXPANDARRAY", "PG_OPTIONS_TO_TABLE",
       "PG_PARTITION_ANCESTORS"});
  constexpr auto ofJson = std::to_array<std::string_view>(
      {"ARRAY_ELEMENTS", "ARRAY_ELEMENTS_TEXT", "EACH", "EACH_TEXT", "OBJECT_KEYS"});
  if (function.starts_with("JSON_") || function.starts_with("JSONB_"))
    return std::ranges::count(ofJson, function.substr(function.find('_') + 1)) > 0;
  return std::ranges::count(plain, function) > 0;
}

std::vector<Field> bindSetFunction(BindContext& context, const std::string& function,
                                   std::vector<ExprPtr> arguments, logical::Unnest& unnest,
                                   Position at) {
  if (unnest.lists.empty()) unnest.ordinal = context.newSlot();
  return SetBinder(context, unnest, at).bind(function, std::move(arguments));
}

}  // namespace bennu
