#pragma once

#include "execution/copy/csv_layout.h"

namespace bennu {

// Detects the delimiter, the header and any title of a text file that has no table to be compared
// with, and drops the last two from `input`. The layout's fields are all absent.
[[nodiscard]] CsvLayout guessLayout(TextInput& input, const CopyOptions& options);

// Returns the distinct names of the fields that hold data.
[[nodiscard]] std::vector<std::string> fieldNamesOf(const CsvLayout& layout,
                                                    const CopyOptions& options);

}  // namespace bennu
