#pragma once

#include <string>
#include <string_view>

#include "base/schema/native_function.h"
#include "base/schema/table.h"
#include "storage/catalog/sequences.h"

namespace bennu {

// Convert a table's definition, including its indexes, to and from the JSON that the catalog
// stores. docs/internals/storage-format.md describes the records. Decoding throws Corruption if the
// record is damaged.
[[nodiscard]] std::string encodeTable(const Table& table);
[[nodiscard]] Table decodeTable(std::string_view record);

// Convert functions and sequences to and from JSON in the same way.
[[nodiscard]] std::string encodeFunction(const NativeFunction& function);
[[nodiscard]] NativeFunction decodeFunction(std::string_view record);
[[nodiscard]] std::string encodeSequence(const SequenceRecord& sequence);
[[nodiscard]] SequenceRecord decodeSequence(std::string_view record);

[[nodiscard]] std::string encodeDetails(const ObjectDetails& details);
[[nodiscard]] ObjectDetails decodeDetails(std::string_view record);

}  // namespace bennu
