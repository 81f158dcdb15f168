#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/arrow/arrow_handles.h"
#include "execution/copy/load.h"

namespace bennu {

// Opens one of the streams of a load.
using ArrowOpener = std::function<ArrowInput()>;

// Opens a file in one of Arrow's IPC formats.
[[nodiscard]] ArrowInput openArrowFile(const std::string& path);

[[nodiscard]] std::vector<ArrowOpener> openersOf(const std::vector<std::string>& paths);

// Returns the names of a stream's columns. A name that is empty or repeated is replaced.
[[nodiscard]] std::vector<std::string> columnNamesOf(const ArrowInput& input);

// Opens a load that matches the columns of each stream to the target's by name. The reference
// arguments must outlive it.
[[nodiscard]] std::unique_ptr<Load> openArrowLoad(std::vector<ArrowOpener> streams,
                                                  const LoadTarget& target,
                                                  const Cancellation& cancellation);

}  // namespace bennu
