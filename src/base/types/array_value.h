// An ARRAY value is a byte string: the concatenation of its elements, each encoded as a nullable
// key column. Arrays therefore compare, sort and hash as their bytes do.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/types/key_part.h"
#include "base/types/value.h"
#include "base/types/vector_buffer.h"

namespace bennu::arrays {

// Returns the key encoding for elements of a type. Types with the same physical type share one
// encoding.
[[nodiscard]] KeyPart partFor(const DataType& element);

// In the functions below, `type` is the type of the array, not of its elements.

// Returns the encoded bytes of each element.
[[nodiscard]] std::vector<std::string_view> split(std::string_view array, const DataType& type);
[[nodiscard]] std::size_t count(std::string_view array, const DataType& type);
// Returns the element at an index from 0, or NULL if there is none.
[[nodiscard]] Value elementAt(std::string_view array, const DataType& type, std::uint64_t index);
// Returns the decoded elements, which may borrow bytes from `array`.
[[nodiscard]] VectorBuffer decode(std::string_view array, const DataType& type);
[[nodiscard]] std::string encode(const VectorBuffer& elements, const DataType& type);
void append(std::string& array, const DataType& type, const Value& element);

}  // namespace bennu::arrays
