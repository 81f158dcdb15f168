#pragma once

#include "base/common/external_sort.h"
#include "storage/integrity/check_context.h"

namespace bennu {

// Compares a full-text or inverted index with `expected`, which is the finished result of
// sortEntries().
void checkPostings(const CheckContext& context, const Index& index, const ExternalSort& expected);

}  // namespace bennu
