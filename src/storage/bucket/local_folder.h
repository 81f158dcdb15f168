#pragma once

#include <functional>
#include <memory>

#include "storage/bucket/bucket_directory.h"
#include "storage/bucket/local_file.h"

namespace bennu {

// The folder on this machine that one opening of a database in a bucket has for itself. Several
// databases and processes may be given the same LocalFolder, so this is a numbered folder inside
// that one. It is locked for as long as this object exists.
class LocalFolder {
 public:
  using Test = std::function<bool(const std::filesystem::path& folder)>;

  // Takes a free folder that `isPreferred` accepts, or else the first free one.
  LocalFolder(const BucketOptions& options, std::uint64_t databaseId, const Test& isPreferred = {});

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  // Returns null if the folder is in use.
  [[nodiscard]] static std::unique_ptr<LocalFile> tryToLock(const std::filesystem::path& folder);

  std::filesystem::path path_;
  std::unique_ptr<LocalFile> lock_;
};

// Creates a folder that only its owner can enter, unless it exists.
void createPrivateFolder(const std::filesystem::path& folder);

}  // namespace bennu
