#pragma once

#include <arrow/type_fwd.h>
#include <cstdint>
#include <string>

namespace bennu::files {

// Appends one value of an Arrow array as JSON. A struct or a map is an object, a list is an array,
// binary is base64 and a time is ISO 8601. NaN and the infinities, which JSON lacks, are strings.
void appendJson(std::string& json, const arrow::Array& values, std::int64_t row);

}  // namespace bennu::files
