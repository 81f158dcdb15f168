#pragma once

#include <rocksdb/cache.h>

#include <cstddef>
#include <memory>

namespace bennu {

// Returns a block cache of the given capacity, which does not keep the blocks of deleted files.
[[nodiscard]] std::shared_ptr<rocksdb::Cache> makeBlockCache(std::size_t bytes);

}  // namespace bennu
