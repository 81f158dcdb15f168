#pragma once

#include "storage/integrity/check_context.h"

namespace bennu {

// Compares each chunk of a store, with its patch applied, to the stored rows. A faulty chunk is
// reported and taken out of use.
void checkSegments(const CheckContext& context, const RowLayout& layout);

}  // namespace bennu
