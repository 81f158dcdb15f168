// The order-preserving encoding of key columns. This is the only code that knows how terminators,
// NULL and DESC look in a key.
//
// Bytewise order is the column's order, with NULL first in both directions. Equal values have equal
// bytes, and no encoding is a prefix of another, so a key is the concatenation of its columns.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/types/key_part.h"
#include "base/types/vector_buffer.h"

namespace bennu {

// A nullable column is encoded either as nullMarker alone, or as valueMarker and then the value.
inline constexpr char nullMarker = '\0';
inline constexpr char valueMarker = '\1';

// Appends the encoding of one value. The value must have the column's type and be in its range, or
// be NULL if the column is nullable.
void appendKeyPart(std::string& key, const KeyPart& part, const Vector& values, std::size_t row);
void appendKeyPart(std::string& key, const KeyPart& part, const Value& value);

// Appends the common prefix of the encodings of all strings that start with `prefix`.
void appendKeyPrefix(std::string& key, const KeyPart& part, std::string_view prefix);

// Takes a column that is encoded for `part`, and appends it re-encoded as ascending and nullable.
void appendAscending(std::string& key, const KeyPart& part, std::string_view encoded);

// Removes one column from the front of `key`, and returns its encoded bytes. A nullable column past
// the end of a key reads as NULL. This function and the next two throw Corruption if a key is
// malformed.
std::string_view takeKeyPart(std::string_view& key, const KeyPart& part);
[[nodiscard]] Value readKeyPart(std::string_view& key, const KeyPart& part);
// Removes one column from the front of each key and decodes it into `out`, which may borrow bytes
// from the keys.
void readKeyParts(std::span<std::string_view> keys, const KeyPart& part, VectorBuffer& out);

}  // namespace bennu
