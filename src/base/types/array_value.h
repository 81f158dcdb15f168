// An ARRAY is held as bytes: its elements end to end, each encoded as a nullable column of a key.
// So arrays compare, sort and hash as their bytes do.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/types/key_part.h"
#include "base/types/value.h"
#include "base/types/vector_buffer.h"

namespace bennu::arrays {

// How elements of a type are encoded. Types that share a physical form share the encoding.
[[nodiscard]] KeyPart partFor(const DataType& element);

// In these, `type` is that of the array.

// The bytes of each element.
[[nodiscard]] std::vector<std::string_view> split(std::string_view array, const DataType& type);
// The elements, which may borrow from `array`.
[[nodiscard]] VectorBuffer decode(std::string_view array, const DataType& type);
[[nodiscard]] std::string encode(const VectorBuffer& elements, const DataType& type);
void append(std::string& array, const DataType& type, const Value& element);

}  // namespace bennu::arrays
