#pragma once

#include <rocksdb/status.h>

#include "base/common/error.h"

namespace bennu {

// Throws Corruption or Io unless `status` is OK. `action`, such as "Reading", starts the message.
inline void check(const rocksdb::Status& status, const char* action) {
  if (status.ok()) return;
  fail(status.IsCorruption() ? ErrorCode::Corruption : ErrorCode::Io, "{} failed: {}", action,
       status.ToString());
}

}  // namespace bennu
