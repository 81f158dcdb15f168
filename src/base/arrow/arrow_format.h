#pragma once

#include <cstdint>

#include <bennu/arrow.h>
#include "base/types/data_type.h"

namespace bennu {

// What the format string of an Arrow field says about its values.
struct ArrowFormat {
  enum class Kind : std::uint8_t {
    Null,
    Boolean,
    Signed,
    Unsigned,
    Floating,
    Decimal,
    // Each of these four counts ticks.
    Date,
    Time,
    Timestamp,
    Duration,
    Interval,
    Bytes,
    FixedBytes,
    BytesView,
    List,
    FixedList,
    ListView,
    Struct,
    Map,
    RunEnds,
  };

  Kind kind = Kind::Null;
  DataType type;  // The type of a list or of runs depends on the children, and is not set here.
  // The bytes of a value or of an offset, or the number of elements in a list of fixed size.
  std::size_t width = 0;
  std::int64_t nanosPerTick = 0;
  int scale = 0;
};

// Throws NotSupported for a union, or for a format that is not known.
[[nodiscard]] ArrowFormat formatOf(const ArrowSchema& field);

}  // namespace bennu
