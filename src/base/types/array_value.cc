#include "base/types/array_value.h"

#include "base/types/key_codec.h"

namespace bennu::arrays {

KeyPart partFor(const DataType& element) {
  KeyPart part{.type = element, .isNullable = true};
  if (element.physical() == Physical::Int64) part.type = TypeId::BigInt;
  if (element.isFloating()) part.type = TypeId::Double;
  return part;
}

std::vector<std::string_view> split(std::string_view array, const DataType& type) {
  const KeyPart part = partFor(type.elementType());
  std::vector<std::string_view> elements;
  while (!array.empty()) elements.push_back(takeKeyPart(array, part));
  return elements;
}

std::size_t count(std::string_view array, const DataType& type) {
  const KeyPart part = partFor(type.elementType());
  std::size_t elements = 0;
  for (; !array.empty(); ++elements) takeKeyPart(array, part);
  return elements;
}

Value elementAt(std::string_view array, const DataType& type, std::uint64_t index) {
  const KeyPart part = partFor(type.elementType());
  for (; index > 0 && !array.empty(); --index) takeKeyPart(array, part);
  return array.empty() ? Value() : readKeyPart(array, part);
}

VectorBuffer decode(std::string_view array, const DataType& type) {
  const KeyPart part = partFor(type.elementType());
  std::vector<std::string_view> encoded = split(array, type);
  VectorBuffer elements(part.type.physical());
  readKeyParts(encoded, part, elements);
  return elements;
}

std::string encode(const VectorBuffer& elements, const DataType& type) {
  const KeyPart part = partFor(type.elementType());
  std::string array;
  for (std::size_t i = 0; i < elements.size(); ++i) appendKeyPart(array, part, elements.view(i), 0);
  return array;
}

void append(std::string& array, const DataType& type, const Value& element) {
  appendKeyPart(array, partFor(type.elementType()), element);
}

}  // namespace bennu::arrays
