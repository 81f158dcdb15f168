#include "storage/kv/brief_directories.h"

#include <rocksdb/file_system.h>

namespace bennu {
namespace {

class BriefDirectory final : public rocksdb::FSDirectory {
 public:
  explicit BriefDirectory(std::string path) : path_(std::move(path)) {}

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
    return opened.ok() ? directory->FsyncWithDirOptions(options, context, reason) : opened;
  }

  rocksdb::IOStatus Close(const rocksdb::IOOptions& /*options*/,
                          rocksdb::IODebugContext* /*context*/) override {
    return {};
  }

 private:
  std::string path_;
};

class BriefDirectories final : public rocksdb::FileSystemWrapper {
 public:
  BriefDirectories() : FileSystemWrapper(rocksdb::FileSystem::Default()) {}

  [[nodiscard]] const char* Name() const override { return "BriefDirectories"; }

  rocksdb::IOStatus NewDirectory(const std::string& path, const rocksdb::IOOptions& /*options*/,
                                 std::unique_ptr<rocksdb::FSDirectory>* directory,
                                 rocksdb::IODebugContext* /*context*/) override {
    *directory = std::make_unique<BriefDirectory>(path);
    return {};
  }
};

}  // namespace

std::shared_ptr<rocksdb::FileSystem> filesWithBriefDirectories() {
  return std::make_shared<BriefDirectories>();
}

}  // namespace bennu
