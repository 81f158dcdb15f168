#pragma once

#include <string>

#include "storage/parquet/file_library.h"

namespace bennu {

// Removes the spaces around quoted fields, as in `1, "Ann" `, which the parser would take for part
// of an unquoted value. `text` must start at the start of a row. Returns the length of the part of
// the text that is final. The rest has a padded field whose end is not in sight, and must be passed
// again with more text.
std::size_t removePadding(std::string& text, const files::CsvDialect& dialect);

}  // namespace bennu
