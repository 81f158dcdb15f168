#pragma once

#include <string>
#include <vector>

namespace bennu {

// Returns the files that `path` names, in sorted order. The path may have wildcards. Throws Io if
// there are no such files, or if a folder that may hold one cannot be read. glob(3) would ignore
// that folder.
[[nodiscard]] std::vector<std::string> expandPath(const std::string& path);

}  // namespace bennu
