// Conversions between types.
#pragma once

#include <cstdint>
#include <string>

#include "base/types/vector_buffer.h"

namespace bennu {

enum class CastMode : std::uint8_t {
  // Brings an operand to the type in which it is compared or computed. Nothing is out of range.
  Widening,
  // Stores into a column. What does not fit is an error, apart from the decimals of a DECIMAL.
  Assignment,
  // CAST: rounds numbers and cuts text.
  Explicit,
};

struct Cast {
  DataType from;
  DataType to;
  CastMode mode = CastMode::Explicit;
  std::string column;  // Where an assignment stores, for its messages.
};

[[nodiscard]] bool canCast(const DataType& from, const DataType& to, CastMode mode);

// Whether the cast returns every value as it is, so that it can be left out.
[[nodiscard]] bool isIdentity(const Cast& cast);

// Converts `count` rows into `out`, which may borrow bytes from `input`. NULL stays NULL.
// Requires canCast.
void applyCast(const Cast& cast, const Vector& input, std::size_t count, VectorBuffer& out);

[[nodiscard]] Value applyCast(const Cast& cast, const Value& value);

}  // namespace bennu
