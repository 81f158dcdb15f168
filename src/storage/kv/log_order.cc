#include "storage/kv/log_order.h"

#include <rocksdb/file_system.h>

#include <mutex>

namespace bennu {
namespace {

class OrderingFileSystem final : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;

  [[nodiscard]] const char* Name() const override { return "OrderingFileSystem"; }

  rocksdb::IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                    std::unique_ptr<rocksdb::FSWritableFile>* file,
                                    rocksdb::IODebugContext* context) override {
    if (!path.ends_with(".log")) return target()->NewWritableFile(path, options, file, context);
    const std::scoped_lock lock(mutex_);
    rocksdb::IOStatus status = syncLast(options, context);
    if (status.ok()) status = target()->NewWritableFile(path, options, file, context);
    if (status.ok()) last_ = path;
    // After this error RocksDB would refuse writes permanently. It does recover from a retryable
    // error, as long as the error is not marked as a lack of space.
    if (status.IsNoSpace()) {
      status = rocksdb::IOStatus::IOError(status.getState());
      status.SetRetryable(true);
    }
    return status;
  }

 private:
  rocksdb::IOStatus syncLast(const rocksdb::FileOptions& options,
                             rocksdb::IODebugContext* context) {
    if (last_.empty()) return {};
    std::unique_ptr<rocksdb::FSRandomRWFile> log;
    const rocksdb::IOStatus opened = target()->NewRandomRWFile(last_, options, &log, context);
    // The log may be gone, because RocksDB deletes a log that it created and then did not use.
    if (opened.IsPathNotFound()) return {};
    return opened.ok() ? log->Sync(options.io_options, context) : opened;
  }

  std::mutex mutex_;
  std::string last_;
};

}  // namespace

std::shared_ptr<rocksdb::FileSystem> withLogsInOrder(
    const std::shared_ptr<rocksdb::FileSystem>& files) {
  return std::make_shared<OrderingFileSystem>(files);
}

}  // namespace bennu
