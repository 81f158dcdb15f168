// Answers questions about a path, which is either on this machine or an s3:// URL. In a bucket, a
// folder is a prefix that some key has.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "storage/bucket/bucket.h"

namespace bennu {

struct PathStatus {
  enum class Kind : std::uint8_t { Missing, File, Folder, Other };

  Kind kind = Kind::Missing;
  std::uint64_t size = 0;
  std::string stamp;  // It changes whenever a file is written or replaced.

  [[nodiscard]] bool exists() const { return kind != Kind::Missing; }
  [[nodiscard]] bool isFile() const { return kind == Kind::File; }
  [[nodiscard]] bool isFolder() const { return kind == Kind::Folder; }
};

// Follows links. A path on this machine that cannot be examined counts as missing.
[[nodiscard]] PathStatus inspectPath(const std::string& path);

// Returns the names of a folder's entries. Throws Io if it cannot be listed.
[[nodiscard]] std::vector<std::string> namesInFolder(const std::string& folder);

// Returns the objects at any depth below an s3:// folder, with keys that are relative to it. The
// empty objects that stand for folders are left out.
[[nodiscard]] std::vector<ObjectInfo> objectsBelow(const std::string& folder);

}  // namespace bennu
