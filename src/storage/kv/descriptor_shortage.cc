#include "storage/kv/descriptor_shortage.h"

#include <string>
#include <system_error>
#include <vector>

namespace bennu {
namespace {

using rocksdb::IOStatus;

class ShortageFileSystem final : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;
  [[nodiscard]] const char* Name() const override { return "ShortageFileSystem"; }

  IOStatus NewSequentialFile(const std::string& path, const rocksdb::FileOptions& options,
                             std::unique_ptr<rocksdb::FSSequentialFile>* file,
                             rocksdb::IODebugContext* context) override {
    return retryableIfShortage(target()->NewSequentialFile(path, options, file, context));
  }
  IOStatus NewRandomAccessFile(const std::string& path, const rocksdb::FileOptions& options,
                               std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                               rocksdb::IODebugContext* context) override {
    return retryableIfShortage(target()->NewRandomAccessFile(path, options, file, context));
  }
  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           rocksdb::IODebugContext* context) override {
    return retryableIfShortage(target()->NewWritableFile(path, options, file, context));
  }
  IOStatus ReopenWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                              std::unique_ptr<rocksdb::FSWritableFile>* file,
                              rocksdb::IODebugContext* context) override {
    return retryableIfShortage(target()->ReopenWritableFile(path, options, file, context));
  }
  IOStatus NewRandomRWFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSRandomRWFile>* file,
                           rocksdb::IODebugContext* context) override {
    return retryableIfShortage(target()->NewRandomRWFile(path, options, file, context));
  }
  IOStatus GetChildren(const std::string& path, const rocksdb::IOOptions& options,
                       std::vector<std::string>* names, rocksdb::IODebugContext* context) override {
    return retryableIfShortage(target()->GetChildren(path, options, names, context));
  }
};

}  // namespace

// RocksDB keeps only the text of the system's error.
IOStatus retryableIfShortage(IOStatus status) {
  if (!status.IsIOError()) return status;
  for (const int error : {EMFILE, ENFILE}) {
    if (status.ToString().ends_with(std::generic_category().message(error)))
      status.SetRetryable(true);
  }
  return status;
}

std::shared_ptr<rocksdb::FileSystem> withRetryableShortages(
    const std::shared_ptr<rocksdb::FileSystem>& files) {
  return std::make_shared<ShortageFileSystem>(files);
}

}  // namespace bennu
