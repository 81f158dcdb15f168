// The only code that knows how terminators, NULL and DESC look in a key.
//
// Bytewise order is the column's order, with NULL first in both directions. Equal values have
// equal bytes, and no encoding is a prefix of another, so a key is its columns laid end to end.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/types/key_part.h"
#include "base/types/vector_buffer.h"

namespace bennu {

// How a nullable column starts: with the first alone, or with the second and then its value.
inline constexpr char nullMarker = '\0';
inline constexpr char valueMarker = '\1';

// These require a value of the column's type that is in its range, or NULL if it is nullable.
void appendKeyPart(std::string& key, const KeyPart& part, const Vector& values, std::size_t row);
void appendKeyPart(std::string& key, const KeyPart& part, const Value& value);

// Appends what the encodings of all text that starts with `prefix` start with.
void appendKeyPrefix(std::string& key, const KeyPart& part, std::string_view prefix);

// Appends a column that is encoded for `part`, as it is encoded when ascending and nullable.
void appendAscending(std::string& key, const KeyPart& part, std::string_view encoded);

// Removes one column from the front of `key`, and returns its bytes. Columns past the end of a key
// are NULL. These three throw 9004 if a key is malformed.
std::string_view takeKeyPart(std::string_view& key, const KeyPart& part);
[[nodiscard]] Value readKeyPart(std::string_view& key, const KeyPart& part);
// Removes one column from the front of each key, and fills `out`, which may borrow from the keys.
void readKeyParts(std::span<std::string_view> keys, const KeyPart& part, VectorBuffer& out);

}  // namespace bennu
