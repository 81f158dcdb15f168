// Parquet's types and Bennu's.
#pragma once

#include <parquet/schema.h>

#include "storage/parquet/file_library.h"

namespace bennu::files {

// How the values of a leaf column become Bennu's.
struct Leaf {
  enum class Meaning : std::uint8_t {
    Plain,
    Unsigned,
    Decimal,
    Days,
    Millis,
    Micros,
    Nanos,
    Uuid,
    Half
  };

  int column = -1;  // Among the file's leaves. Negative if the field cannot be read.
  DataType type;    // Of a value or an element.
  Meaning meaning = Meaning::Plain;

  bool isList = false;
  // The definition levels from which a list is not NULL, and from which it has an element.
  std::int16_t listLevel = 0;
  std::int16_t elementLevel = 0;
};

// A top-level field of a file.
[[nodiscard]] std::pair<Field, Leaf> describeField(const parquet::SchemaDescriptor& schema,
                                                   int index);
[[nodiscard]] parquet::schema::NodePtr nodeOf(const Field& field);

}  // namespace bennu::files
