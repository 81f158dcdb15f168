#pragma once

#include <string>
#include <vector>

#include "base/common/error.h"

namespace bennu {

// Returns the files that `path` names, in sorted order. The path may have wildcards. Throws Io if
// there are no such files, or if a folder that may hold one cannot be read. glob(3) would ignore
// that folder.
[[nodiscard]] std::vector<std::string> expandPath(const std::string& path);

// Returns a path that a statement names as an absolute one, or as a plain s3:// URL. `what` is the
// clause, for error messages.
[[nodiscard]] std::string absolutePathOf(std::string_view written, std::string_view what,
                                         Position at = {});

}  // namespace bennu
