// When an ingestion fails, RocksDB deletes the files that it was adding. If the failure was in
// syncing the manifest, the manifest may still list those files, and the database would then never
// open again. An ingestion's deletions are therefore deferred until its outcome is known. After a
// failure, the files are left to RocksDB's purge of obsolete files, which spares any that the
// manifest may list.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace rocksdb {
class Env;
class FileSystem;
}  // namespace rocksdb

namespace bennu {

// While an instance exists, it defers the file deletions that its thread makes through an
// environment from newEnv().
class DeferredDeletions {
 public:
  [[nodiscard]] static std::unique_ptr<rocksdb::Env> newEnv(
      const std::shared_ptr<rocksdb::FileSystem>& files);

  DeferredDeletions();
  DeferredDeletions(const DeferredDeletions&) = delete;
  DeferredDeletions& operator=(const DeferredDeletions&) = delete;
  ~DeferredDeletions();

  // Deletes the files. If this is never called, the files remain.
  void deleteFiles(rocksdb::Env& env);

 private:
  std::vector<std::string> paths_;
};

}  // namespace bennu
