#include "storage/kv/deferred_deletions.h"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

namespace bennu {
namespace {

// NOLINTNEXTLINE(*-avoid-non-const-global-variables): RocksDB's calls carry nothing of ours.
thread_local std::vector<std::string>* deferredPaths = nullptr;

class DeferringFileSystem final : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;

  [[nodiscard]] const char* Name() const override { return "DeferringFileSystem"; }

  rocksdb::IOStatus DeleteFile(const std::string& path, const rocksdb::IOOptions& options,
                               rocksdb::IODebugContext* context) override {
    if (!deferredPaths) return target()->DeleteFile(path, options, context);
    deferredPaths->push_back(path);
    return rocksdb::IOStatus::OK();
  }
};

}  // namespace

std::unique_ptr<rocksdb::Env> DeferredDeletions::newEnv(
    const std::shared_ptr<rocksdb::FileSystem>& files) {
  return rocksdb::NewCompositeEnv(std::make_shared<DeferringFileSystem>(files));
}

DeferredDeletions::DeferredDeletions() { deferredPaths = &paths_; }

DeferredDeletions::~DeferredDeletions() { deferredPaths = nullptr; }

void DeferredDeletions::deleteFiles(rocksdb::Env& env) {
  deferredPaths = nullptr;
  for (const std::string& path : paths_) env.DeleteFile(path).PermitUncheckedError();
}

}  // namespace bennu
