
#include "base/common/limits.h"
#include "base/functions/array_signature.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/key_codec.h"
#include "base/types/postgres_text.h"

namespace bennu::postgres {
namespace {

std::string asElement(const Value& element, const DataType& array) {
  std::string bytes;
  arrays::append(bytes, array, element);
  return bytes;
}

// The elements of one of the catalog's vectors are counted from 0.
int64_t firstSubscriptOf(const DataType& array) { return array.domain == Domain::Vector ? 0 : 1; }

// Adds a function of an array and some integers. The array keeps its type, and so its first
// subscript.
void addOverSubscripts(FunctionRegistry& registry, ScalarInfo info, std::size_t integers,
                       const std::function<Value(Text, int64_t, Values, const DataType&)>& body) {
  const auto fit = [integers](TypeList types) -> std::optional<std::vector<DataType>> {
    const auto isInteger = [](const DataType& type) { return type.isIntegral() || type.isNull(); };
    if (types.size() != integers + 1 || !(types[0].isArray() || types[0].isNull()) ||
        !std::ranges::all_of(types.subspan(1), isInteger))
      return std::nullopt;
    std::vector<DataType> parameters(types.size(), TypeId::BigInt);
    parameters[0] = types[0].isNull() ? DataType::arrayOf({}) : types[0];
    return parameters;
  };
  registry.add(rowByRow(std::move(info), integers == 0 ? "T ARRAY" : "T ARRAY, BIGINT", fit,
                        strict([body](Values values, TypeList types) {
                          return body(values[0].as<Text>(), firstSubscriptOf(types[0]),
                                      values.subspan(1), types[0]);
                        })));
}

void addSubscripts(FunctionRegistry& registry) {
  constexpr Volatility pure = Volatility::Immutable;
  addOverSubscripts(registry,
                    {.name = std::string(operators::element),
                     .resultType = [](TypeList types) { return types[0].elementType(); }},
                    1, [](Text array, int64_t first, Values subscripts, const DataType& type) {
                      const auto subscript = subscripts[0].as<int64_t>();
                      return subscript < first ? Value()
                                               : arrays::elementAt(array, type, subscript - first);
                    });
  addOverSubscripts(
      registry,
      {.name = std::string(operators::slice),
       .resultType = [](TypeList types) { return DataType::arrayOf(types[0].elementType()); }},
      2, [](Text array, int64_t first, Values bounds, const DataType& type) {
        const std::vector<Text> elements = arrays::split(array, type);
        std::string slice;
        for (int64_t i = std::max(bounds[0].as<int64_t>(), first);
             i <= bounds[1].as<int64_t>() && i - first < std::ssize(elements); ++i)
          slice += elements[i - first];
        return Value(slice);
      });
  const auto addBound = [&](const char* name, const char* summary,
                            int64_t (*bound)(int64_t first, int64_t count)) {
    addOverSubscripts(
        registry, {name, summary, pure, always(TypeId::Integer)}, 1,
        [bound](Text array, int64_t first, Values dimension, const DataType& type) {
          return array.empty() || dimension[0].as<int64_t>() != 1
                     ? Value()
                     : Value(bound(first, static_cast<int64_t>(arrays::count(array, type))));
        });
  };
  addBound("ARRAY_LENGTH", "The number of elements in dimension 1, or NULL if there are none.",
           [](int64_t, int64_t count) { return count; });
  addBound("ARRAY_LOWER", "The first subscript of dimension 1.",
           [](int64_t first, int64_t) { return first; });
  addBound("ARRAY_UPPER", "The last subscript of dimension 1.",
           [](int64_t first, int64_t count) { return first + count - 1; });
  addOverSubscripts(registry,
                    {"CARDINALITY", "The number of elements.", pure, always(TypeId::Integer)}, 0,
                    [](Text array, int64_t, Values, const DataType& type) {
                      return Value(static_cast<int64_t>(arrays::count(array, type)));
                    });
  addOverSubscripts(
      registry, {"ARRAY_NDIMS", "1, or NULL if the array is empty.", pure, always(TypeId::Integer)},
      0, [](Text array, int64_t, Values, const DataType&) {
        return array.empty() ? Value() : Value(int64_t{1});
      });
}

// Counts the elements of `wanted` that `array` has. NULL equals nothing here.
std::size_t countShared(const Value& array, std::span<const Text> wanted, const DataType& type) {
  std::vector<Text> present = arrays::split(array.as<Text>(), type);
  std::erase(present, Text(&nullMarker, 1));
  std::ranges::sort(present);
  return std::ranges::count_if(
      wanted, [&](Text each) { return std::ranges::binary_search(present, each); });
}

Value containsAll(const Value& array, const Value& part, const DataType& type) {
  const std::vector<Text> wanted = arrays::split(part.as<Text>(), type);
  return Value::boolean(countShared(array, wanted, type) == wanted.size());
}

Value concatenatedArrays(Values values, TypeList types) {
  if (types[0].isArray() && types[1].isArray() && values[0].isNull() && values[1].isNull())
    return {};
  std::string array;
  for (std::size_t i = 0; i < 2; ++i)
    array +=
        types[i].isArray() ? std::string(bytesOf(values[i])) : asElement(values[i], types[1 - i]);
  limits::requireValueSize(array.size());
  return Value(array);
}

Value positionsOf(Values values, TypeList types, bool wantsAll) {
  if (values[0].isNull()) return {};
  const std::string wanted = asElement(values[1], types[0]);
  std::string positions;
  int64_t position = 0;
  for (const Text element : arrays::split(values[0].as<Text>(), types[0])) {
    ++position;
    if (element != wanted) continue;
    if (!wantsAll) return Value(position);
    arrays::append(positions, DataType::arrayOf(TypeId::Integer), Value(position));
  }
  return wantsAll ? Value(positions) : Value();
}

// Implements ARRAY_REPLACE, and ARRAY_REMOVE if there is no third argument.
Value withElementsReplaced(Values values, TypeList types) {
  if (values[0].isNull()) return {};
  const std::string unwanted = asElement(values[1], types[0]);
  const std::string replacement = values.size() > 2 ? asElement(values[2], types[0]) : "";
  std::string array;
  for (const Text element : arrays::split(values[0].as<Text>(), types[0]))
    limits::requireValueSize(array.append(element == unwanted ? replacement : element).size());
  return Value(array);
}

Value joinedElements(Values values, TypeList types) {
  if (values[0].isNull() || values[1].isNull()) return {};
  const VectorBuffer elements = arrays::decode(values[0].as<Text>(), types[0]);
  std::string text;
  Text separator;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Value element = elements.view(i).valueAt(0);
    if (element.isNull() && (values.size() < 3 || values[2].isNull())) continue;
    text += std::exchange(separator, values[1].as<Text>());
    text += element.isNull() ? std::string(values[2].as<Text>())
                             : formatText(element, types[0].elementType(), defaultStyle());
    limits::requireValueSize(text.size());
  }
  return Value(text);
}

Value keyWithNullsLast(Values values, TypeList types) {
  const VectorBuffer elements = arrays::decode(values[0].as<Text>(), types[0]);
  std::string key;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    key += elements.isNull(i) ? '1' : '0';
    if (!elements.isNull(i))
      appendKeyPart(key, {.type = types[0].elementType()}, elements.view(i).valueAt(0));
  }
  return Value(key);
}

}  // namespace

void addArrayFunctions(FunctionRegistry& registry) {
  const auto isOneArray = [](TypeList types) {
    return types.size() == 1 && types[0].isArray() ? std::optional(std::vector{types[0]})
                                                   : std::nullopt;
  };
  registry.add(rowByRow(
      {std::string(operators::orderKey), "", Volatility::Immutable, always(TypeId::Varbinary)},
      "T ARRAY", isOneArray, strict(keyWithNullsLast)));
  constexpr Volatility pure = Volatility::Immutable;
  const ResultTypeRule truth = always(TypeId::Boolean);
  const ResultTypeRule theArray = [](TypeList types) { return types[types[0].isArray() ? 0 : 1]; };
  addSubscripts(registry);
  addArrayFunction(registry, {"@>", "", pure, truth}, {Role::Array, Role::Array},
                   strict([](Values values, TypeList types) {
                     return containsAll(values[0], values[1], types[0]);
                   }));
  addArrayFunction(registry, {"<@", "", pure, truth}, {Role::Array, Role::Array},
                   strict([](Values values, TypeList types) {
                     return containsAll(values[1], values[0], types[0]);
                   }));
  addArrayFunction(
      registry, {"&&", "", pure, truth}, {Role::Array, Role::Array},
      strict([](Values values, TypeList types) {
        return Value::boolean(countShared(values[0],
                                          arrays::split(values[1].as<std::string_view>(), types[0]),
                                          types[0]) > 0);
      }));
  for (const std::vector<Role>& roles : {std::vector{Role::Array, Role::Array},
                                         {Role::Array, Role::Element},
                                         {Role::Element, Role::Array}})
    addArrayFunction(registry, {std::string(operators::concatenate), "", pure, theArray}, roles,
                     concatenatedArrays);
  addArrayFunction(
      registry,
      {"ARRAY_APPEND", "The array and then the value, which may be NULL.", pure, theArray},
      {Role::Array, Role::Element}, concatenatedArrays);
  addArrayFunction(
      registry,
      {"ARRAY_PREPEND", "The value, which may be NULL, and then the array.", pure, theArray},
      {Role::Element, Role::Array}, concatenatedArrays);
  addArrayFunction(registry,
                   {"ARRAY_POSITION", "The first position of the value, which may be NULL.", pure,
                    always(TypeId::Integer)},
                   {Role::Array, Role::Element},
                   [](Values values, TypeList types) { return positionsOf(values, types, false); });
  addArrayFunction(registry,
                   {"ARRAY_POSITIONS", "Every position of the value.", pure,
                    always(DataType::arrayOf(TypeId::Integer))},
                   {Role::Array, Role::Element},
                   [](Values values, TypeList types) { return positionsOf(values, types, true); });
  addArrayFunction(
      registry, {"ARRAY_REMOVE", "The array without the value, which may be NULL.", pure, theArray},
      {Role::Array, Role::Element}, withElementsReplaced);
  addArrayFunction(
      registry, {"ARRAY_REPLACE", "The array with one value in place of another.", pure, theArray},
      {Role::Array, Role::Element, Role::Element}, withElementsReplaced);
  const ScalarInfo toString{
      "ARRAY_TO_STRING",
      "The elements, between separators. NULLs are left out, or shown as the third argument.", pure,
      always(TypeId::Varchar)};
  addArrayFunction(registry, toString, {Role::Array, Role::Text}, joinedElements);
  addArrayFunction(registry, toString, {Role::Array, Role::Text, Role::Text}, joinedElements);
}

}  // namespace bennu::postgres
