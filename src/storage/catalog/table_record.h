#pragma once

#include <string>
#include <string_view>

#include "base/schema/native_function.h"
#include "base/schema/table.h"
#include "storage/catalog/sequences.h"

namespace bennu {

// A table's description, indexes included, as the JSON that is stored.
// docs/internals/storage-format.md has the fields. Decoding throws 9004 if the record is damaged.
[[nodiscard]] std::string encodeTable(const Table& table);
[[nodiscard]] Table decodeTable(std::string_view record);

// The same for the other kinds of object.
[[nodiscard]] std::string encodeFunction(const NativeFunction& function);
[[nodiscard]] NativeFunction decodeFunction(std::string_view record);
[[nodiscard]] std::string encodeSequence(const SequenceRecord& sequence);
[[nodiscard]] SequenceRecord decodeSequence(std::string_view record);

}  // namespace bennu
