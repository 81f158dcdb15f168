// Keeps a spreadsheet from running exported text as a formula.
#pragma once

#include <bennu/export.h>

#include <string_view>

namespace bennu {

// Returns whether a CSV export puts an apostrophe before `text`. It does so if the text starts with
// =, or starts with +, - or @ and is more than a number, a telephone number or a handle. It also
// does so if such text has apostrophes before it already, so that a load can always take one off
// again.
[[nodiscard]] BENNU_API bool needsFormulaGuard(std::string_view text);

}  // namespace bennu
