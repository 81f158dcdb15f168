// Converts between the public Array class and the engine's encoding of arrays.
#pragma once

#include <string_view>

#include <bennu/array.h>
#include "base/types/value.h"

namespace bennu::detail {

[[nodiscard]] TypedValue encodeArray(const Array& array);
[[nodiscard]] Array decodeArray(std::string_view bytes, const DataType& type);

}  // namespace bennu::detail
