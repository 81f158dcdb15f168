// Conversions between types.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/types/vector_buffer.h"

namespace bennu {

namespace postgres {
struct Style;
}  // namespace postgres

enum class CastMode : std::uint8_t {
  // Converts an operand to the type in which it is compared or computed. No value is out of range.
  Widening,
  // Converts a value to be stored in a column. A value that does not fit is an error, except that a
  // DECIMAL's extra fractional digits are rounded.
  Assignment,
  // Implements CAST, which rounds numbers half away from zero, and truncates text to fit.
  Explicit,
};

struct Cast {
  DataType from;
  DataType to;
  CastMode mode = CastMode::Explicit;
  std::string column;  // The column that an assignment stores into, for error messages.
  // If this is set, the cast follows PostgreSQL's rules, in a session that has this style.
  std::shared_ptr<const postgres::Style> style;
};

[[nodiscard]] bool canCast(const DataType& from, const DataType& to, CastMode mode);
[[nodiscard]] bool canCast(const Cast& cast);

// Returns whether the cast moves between local times and instants, in a zone other than UTC.
[[nodiscard]] bool shiftsByZone(const Cast& cast);

// Returns whether the cast leaves every value unchanged, so that it can be omitted.
[[nodiscard]] bool isIdentity(const Cast& cast);

// Converts `count` rows into `out`, which may borrow bytes from `input`. NULL stays NULL.
// Requires canCast.
void applyCast(const Cast& cast, const Vector& input, std::size_t count, VectorBuffer& out);

[[nodiscard]] Value applyCast(const Cast& cast, const Value& value);

}  // namespace bennu
