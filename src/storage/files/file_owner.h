#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "storage/kv/storage.h"

namespace bennu {

// Identifies a database, as opposed to any copy of its directory. A copy has the same ownership
// records, and must not delete the original's files in a folder that both of them name. A database
// keeps its identity when its directory is renamed. One in a bucket is known by its URL.
class FileOwner {
 public:
  explicit FileOwner(const StorageOptions& database);

  // Returns the value for the ownership record of a file that this database creates.
  [[nodiscard]] std::string record() const { return identity_ + directory_.string(); }
  // Returns whether it was this database that wrote the ownership record of `file`.
  [[nodiscard]] bool owns(std::string_view record, const std::filesystem::path& file) const;

 private:
  std::filesystem::path directory_;
  std::string identity_;
};

}  // namespace bennu
