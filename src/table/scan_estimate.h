#pragma once

#include <optional>

#include "codec/key_set.h"
#include "table/guideposts.h"

namespace bennu {

// What a scan of these keys would read, by the guideposts. Nothing if they were never collected.
[[nodiscard]] std::optional<Extent> estimateScan(const Guideposts& guideposts,
                                                 const RowLayout& layout, const KeySet& keys);

}  // namespace bennu
