#pragma once

#include "storage/integrity/check_context.h"

namespace bennu {

// Compares each chunk of a store, with its patch, to its rows. A faulty one is taken out of use.
void checkSegments(const CheckContext& context, const RowLayout& layout);

}  // namespace bennu
