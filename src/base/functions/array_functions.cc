#include <algorithm>

#include "base/common/error.h"
#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/array_signature.h"
#include "base/functions/generic_function.h"
#include "base/functions/operator_names.h"
#include "base/functions/registry.h"
#include "base/types/array_value.h"
#include "base/types/key_codec.h"
#include "base/types/value_text.h"

namespace bennu {
namespace {

using Arguments = std::span<const Value>;
using Text = std::string_view;

DataType arrayOfFirst(TypeList types) {
  return DataType::arrayOf(types.empty() ? DataType() : types.front());
}

std::string encoded(const Value& element, const DataType& type) {
  std::string bytes;
  appendKeyPart(bytes, arrays::partFor(type), element);
  return bytes;
}

Value elementAt(Arguments arguments, TypeList types) {
  if (arguments[0].isNull() || arguments[1].isNull()) return {};
  const auto index = arguments[1].as<std::int64_t>();
  if (index < 0) fail(ErrorCode::ArgumentOutOfRange, "An array has no element {}.", index);

  return index == 0 ? Value() : arrays::elementAt(arguments[0].as<Text>(), types[0], index - 1);
}

Value filled(Arguments arguments, TypeList types) {
  if (arguments[1].isNull()) return {};
  const std::string element = encoded(arguments[0], types[0]);
  const auto count = arguments[1].as<std::int64_t>();
  if (count < 1 || std::cmp_greater(count, limits::rowBytes / element.size())) {
    fail(ErrorCode::ArgumentOutOfRange, "ARRAY_FILL cannot make {} elements.", count);
  }
  std::string array;
  for (std::int64_t i = 0; i < count; ++i) array += element;
  return Value(array);
}

Value withoutElement(Arguments arguments, TypeList types) {
  if (arguments[0].isNull() || arguments[1].isNull()) return arguments[0];
  const std::string unwanted = encoded(arguments[1], types[1]);
  std::string array;
  for (const Text element : arrays::split(bytesOf(arguments[0]), types[0])) {
    if (element != unwanted) array += element;
  }
  return Value(array);
}

Value joined(Arguments arguments, TypeList types) {
  if (arguments[0].isNull() || arguments[1].isNull()) return {};
  const bool showsNulls = arguments.size() > 2 && !arguments[2].isNull();
  const VectorBuffer elements = arrays::decode(bytesOf(arguments[0]), types[0]);
  std::string text;
  Text separator;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (elements.isNull(i) && !showsNulls) continue;
    text += std::exchange(separator, arguments[1].as<Text>());
    text += elements.isNull(i) ? std::string(arguments[2].as<Text>())
                               : toText(elements.view(i).valueAt(0), types[0].elementType());
    limits::requireValueSize(text.size());
  }
  return Value(text);
}

Value splitText(Arguments arguments, TypeList /*types*/) {
  if (arguments[0].isNull()) return {};
  const Text separator = bytesOf(arguments[1]);
  std::vector<Text> pieces;
  for (Text rest = bytesOf(arguments[0]); !rest.empty();) {
    pieces.push_back(separator.empty() ? text::firstCharacters(rest, 1)
                                       : rest.substr(0, rest.find(separator)));
    rest.remove_prefix(std::min(pieces.back().size() + separator.size(), rest.size()));
  }
  while (!pieces.empty() && pieces.back().empty()) pieces.pop_back();

  std::string array;
  for (const Text piece : pieces) {
    const bool isNull = arguments.size() > 2 && arguments[2].isIdenticalTo(Value(piece));
    array += encoded(isNull ? Value() : Value(piece), TypeId::Varchar);
  }
  return Value(array);
}

// Implements `value = ANY (array)` and the other comparisons with ANY. The third argument is the
// comparison's symbol.
class AnyElement final : public ScalarKernel {
 public:
  explicit AnyElement(TypeList types) : array_(types[1]), part_(arrays::partFor(types[0])) {}

  void run(std::span<const Vector> arguments, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row) {
      if (arguments[1].isNull(row)) {
        out.setNull(row);
        continue;
      }
      if (row == 0 || !arguments[1].isConstant()) sortElements(arguments[1].at<Text>(row));

      value_.clear();
      appendKeyPart(value_, part_, arguments[0], row);
      const bool isNull = arguments[0].isNull(row);
      const bool holds = !isNull && !sorted_.empty() && test(arguments[2].at<Text>(row));
      out.data<std::int64_t>()[row] = holds;
      if (!holds && (hasNull_ || (isNull && !sorted_.empty()))) out.setNull(row);
    }
  }

 private:
  void sortElements(Text array) {
    if (array == bytes_) return;
    bytes_ = array;
    sorted_ = arrays::split(bytes_, array_);
    hasNull_ = std::erase(sorted_, Text(&nullMarker, 1)) > 0;
    std::ranges::sort(sorted_);
  }

  [[nodiscard]] bool test(Text symbol) const {
    const bool isBelowOne = symbol.starts_with('<') && value_ < sorted_.back();
    const bool isAboveOne = symbol.find('>') != Text::npos && value_ > sorted_.front();
    return isBelowOne || isAboveOne ||
           (symbol.ends_with('=') && std::ranges::binary_search(sorted_, Text(value_)));
  }

  DataType array_;
  KeyPart part_;
  std::string bytes_;
  std::vector<Text> sorted_;
  bool hasNull_ = false;
  std::string value_;
};

void addArrayOperators(FunctionRegistry& registry) {
  registry.add(rowByRow(
      {.name = std::string(operators::makeArray), .resultType = arrayOfFirst}, "T, ...",
      [](TypeList types) { return fitRoles(std::vector(types.size(), Role::Element), types); },
      [](Arguments arguments, TypeList types) {
        std::string array;
        for (const Value& element : arguments) array += encoded(element, types[0]);
        return Value(array);
      }));

  const GenericSignature any{
      .fit =
          [](TypeList types) {
            return fitRoles(std::array{Role::Element, Role::Array, Role::Text}, types);
          },
      .makeKernel = [](TypeList types) { return std::make_unique<AnyElement>(types); }};
  registry.add(ScalarFunction{
      .info = {.name = std::string(operators::anyElement), .resultType = always(TypeId::Boolean)},
      .generic = any});
}

}  // namespace

void addArrayFunctions(FunctionRegistry& registry) {
  addArrayOperators(registry);
  constexpr Volatility pure = Volatility::Immutable;

  addArrayFunction(registry,
                   {"ARRAY_ELEM", "The element at a position from 1, or NULL past the end: `a[i]`.",
                    pure, [](TypeList types) { return types[0].elementType(); }},
                   {Role::Array, Role::Integer}, elementAt);
  addArrayFunction(registry,
                   {"ARRAY_LENGTH", "The number of elements.", pure, always(TypeId::Integer)},
                   {Role::Array}, [](Arguments arguments, TypeList types) {
                     if (arguments[0].isNull()) return Value();
                     return Value(std::ssize(arrays::split(bytesOf(arguments[0]), types[0])));
                   });

  addArrayFunction(
      registry,
      {"ARRAY_APPEND", "The array and then the value, unless that is NULL.", pure, typeOfFirst},
      {Role::Array, Role::Element}, [](Arguments arguments, TypeList types) {
        if (arguments[1].isNull()) return arguments[0];
        return Value(std::string(bytesOf(arguments[0])) + encoded(arguments[1], types[1]));
      });
  addArrayFunction(
      registry,
      {"ARRAY_PREPEND", "The value, unless it is NULL, and then the array.", pure, arrayOfFirst},
      {Role::Element, Role::Array}, [](Arguments arguments, TypeList types) {
        if (arguments[0].isNull()) return arguments[1];
        return Value(encoded(arguments[0], types[0]).append(bytesOf(arguments[1])));
      });
  addArrayFunction(
      registry,
      {"ARRAY_CAT", "One array and then the other. NULL acts as an empty one.", pure, typeOfFirst},
      {Role::Array, Role::Array}, [](Arguments arguments, TypeList /*types*/) {
        if (arguments[1].isNull()) return arguments[0];
        limits::requireValueSize(bytesOf(arguments[0]).size() + bytesOf(arguments[1]).size());
        return Value(std::string(bytesOf(arguments[0])).append(bytesOf(arguments[1])));
      });
  addArrayFunction(
      registry,
      {"ARRAY_REMOVE", "The array without any element equal to the value.", pure, typeOfFirst},
      {Role::Array, Role::Element}, withoutElement);
  addArrayFunction(registry, {"ARRAY_FILL", "That many copies of the value.", pure, arrayOfFirst},
                   {Role::Element, Role::Integer}, filled);

  const ScalarInfo toString{
      "ARRAY_TO_STRING",
      "The elements, between separators. NULLs are left out, or shown as the third argument.", pure,
      always(TypeId::Varchar)};
  addArrayFunction(registry, toString, {Role::Array, Role::Text}, joined);
  addArrayFunction(registry, toString, {Role::Array, Role::Text, Role::Text}, joined);

  const ScalarInfo toArray{"STRING_TO_ARRAY",
                           "The pieces between separators, or the characters. A piece equal to the "
                           "third argument is NULL.",
                           pure, always(DataType::arrayOf(TypeId::Varchar))};
  addArrayFunction(registry, toArray, {Role::Text, Role::Text}, splitText);
  addArrayFunction(registry, toArray, {Role::Text, Role::Text, Role::Text}, splitText);
}

}  // namespace bennu
