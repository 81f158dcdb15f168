#include "storage/kv/short_lived_directories.h"

#include <rocksdb/file_system.h>

#include "storage/kv/descriptor_shortage.h"

namespace bennu {
namespace {

class ShortLivedDirectory final : public rocksdb::FSDirectory {
 public:
  explicit ShortLivedDirectory(std::string path) : path_(std::move(path)) {}

  rocksdb::IOStatus Fsync(const rocksdb::IOOptions& options,
                          rocksdb::IODebugContext* context) override {
    return FsyncWithDirOptions(options, context, {});
  }

  rocksdb::IOStatus FsyncWithDirOptions(const rocksdb::IOOptions& options,
                                        rocksdb::IODebugContext* context,
                                        const rocksdb::DirFsyncOptions& reason) override {
    std::unique_ptr<rocksdb::FSDirectory> directory;
    const rocksdb::IOStatus opened =
        rocksdb::FileSystem::Default()->NewDirectory(path_, options, &directory, context);
    return opened.ok() ? directory->FsyncWithDirOptions(options, context, reason)
                       : retryableIfShortage(opened);
  }

  rocksdb::IOStatus Close(const rocksdb::IOOptions& /*options*/,
                          rocksdb::IODebugContext* /*context*/) override {
    return {};
  }

 private:
  std::string path_;
};

class ShortLivedDirectories final : public rocksdb::FileSystemWrapper {
 public:
  ShortLivedDirectories() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  [[nodiscard]] const char* Name() const override { return "ShortLivedDirectories"; }

  rocksdb::IOStatus NewDirectory(const std::string& path, const rocksdb::IOOptions& /*options*/,
                                 std::unique_ptr<rocksdb::FSDirectory>* directory,
                                 rocksdb::IODebugContext* /*context*/) override {
    *directory = std::make_unique<ShortLivedDirectory>(path);
    return {};
  }
};

}  // namespace

std::shared_ptr<rocksdb::FileSystem> withShortLivedDirectories() {
  return std::make_shared<ShortLivedDirectories>();
}

}  // namespace bennu
