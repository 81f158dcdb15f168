// Maps between Parquet's types and Bennu's.
#pragma once

#include <parquet/schema.h>

#include "storage/parquet/file_library.h"

namespace bennu::files {

// Describes how the values of a Parquet leaf column are converted to Bennu's values.
struct Leaf {
  enum class Meaning : std::uint8_t {
    Plain,
    Unsigned,
    Decimal,
    WideDecimal,
    Days,
    Millis,
    Micros,
    Nanos,
    Uuid,
    Half
  };

  // The index among the file's leaf columns, or -1 for a field that is read as JSON.
  int column = -1;
  DataType type;  // The type of the value, or of each element of a list.
  Meaning meaning = Meaning::Plain;

  int scale = 0;  // The scale at which a decimal is stored.
  bool isList = false;
  // The lowest definition level at which a list is not NULL, and the lowest at which it has an
  // element.
  std::int16_t listLevel = 0;
  std::int16_t elementLevel = 0;
};

// Describes the top-level field at `index` in a file's schema.
[[nodiscard]] std::pair<Field, Leaf> describeField(const parquet::SchemaDescriptor& schema,
                                                   int index);
// Returns the Parquet schema node with which `field` is written.
[[nodiscard]] parquet::schema::NodePtr nodeOf(const Field& field);

}  // namespace bennu::files
