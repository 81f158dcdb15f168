#pragma once

#include <string>
#include <string_view>

#include "schema/table.h"

namespace bennu {

// A table's description, indexes included, as the JSON that is stored. docs/storage-format.md has
// the fields. Decoding throws 9004 if the record is damaged.
[[nodiscard]] std::string encodeTable(const Table& table);
[[nodiscard]] Table decodeTable(std::string_view record);

}  // namespace bennu
