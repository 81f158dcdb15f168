#pragma once

#include <span>

#include "sql/logical/logical.h"

namespace bennu {

// Throws NotSupported unless each row of `source` comes from one row of `messages`, whatever other
// rows are there. Where one batch ends is a matter of chance, so no result may depend on it. For
// the same reason, `source` must not read `target`.
void requireEachMessageAlone(const logical::Node& source, std::span<const InitPlan> initPlans,
                             const RowSupplier& messages, const Table& target);

}  // namespace bennu
