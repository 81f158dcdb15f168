// When an ingestion fails, RocksDB deletes the files that it was adding. If it was the sync of the
// manifest that failed, that may list them all the same, and the database would never open again.
// So an ingestion's deletions wait for its outcome. After a failure they are left to RocksDB's
// sweep of unused files, which spares those that the manifest may list.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace rocksdb {
class Env;
class FileSystem;
}  // namespace rocksdb

namespace bennu {

// While one lives, it holds back what its thread deletes through an environment from newEnv().
class DeferredDeletions {
 public:
  [[nodiscard]] static std::unique_ptr<rocksdb::Env> newEnv(
      const std::shared_ptr<rocksdb::FileSystem>& files);

  DeferredDeletions();
  DeferredDeletions(const DeferredDeletions&) = delete;
  DeferredDeletions& operator=(const DeferredDeletions&) = delete;
  ~DeferredDeletions();

  // Without this the files stay.
  void carryOut() const;

 private:
  std::vector<std::string> paths_;
};

}  // namespace bennu
