#pragma once

#include <rocksdb/env.h>
#include <memory>

namespace bennu {

// Returns an environment that runs flushes and compactions on threads of its own, which start when
// they are first needed. RocksDB's default threads belong to the whole process: they start early,
// are joined by a static destructor, and are missing in a forked child. `base` must outlive the
// result.
[[nodiscard]] std::unique_ptr<rocksdb::Env> withOwnThreads(rocksdb::Env& base);

}  // namespace bennu
