#include "storage/kv/log_types.h"

#include <rocksdb/file_system.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <span>

#include "storage/kv/log_format.h"

namespace bennu {
namespace {

// Replaces the type of each recycled record with an invalid type as the file is read. It follows
// the record headers from the start of each block, as RocksDB does. A read may end in the middle of
// a header, so the state is kept between reads.
class RecordFile final : public rocksdb::FSSequentialFileOwnerWrapper {
 public:
  using FSSequentialFileOwnerWrapper::FSSequentialFileOwnerWrapper;

  rocksdb::IOStatus Read(std::size_t size, const rocksdb::IOOptions& options,
                         rocksdb::Slice* result, char* scratch,
                         rocksdb::IODebugContext* context) override {
    rocksdb::IOStatus status = target()->Read(size, options, result, scratch, context);
    // The operating system's files are always read into `scratch`, so the bytes can be edited
    // there.
    if (status.ok()) follow({scratch, result->size()});
    return status;
  }

 private:
  void follow(std::span<char> bytes) {
    using namespace log_format;
    constexpr auto recycledTypes = std::to_array<unsigned char>({5, 6, 7, 8, 11, 131});
    constexpr char noType = 127;
    while (!bytes.empty()) {
      std::size_t step = 1;
      if (payloadLeft_ > 0) {
        step = std::min({payloadLeft_, bytes.size(), blockLeft_});
        payloadLeft_ -= step;
      } else if (header_[headerSize_++] = bytes.front(); headerSize_ == headerBytes) {
        if (std::ranges::count(recycledTypes, header_[typeOffset]) > 0) bytes.front() = noType;
        payloadLeft_ = header_[lengthOffset] | header_[lengthOffset + 1] << 8;
        headerSize_ = 0;
      }
      bytes = bytes.subspan(step);
      blockLeft_ -= step;
      if (blockLeft_ == 0) {
        blockLeft_ = blockBytes;
        headerSize_ = payloadLeft_ = 0;
      }
    }
  }

  std::array<unsigned char, log_format::headerBytes> header_{};
  std::size_t headerSize_ = 0;
  std::size_t payloadLeft_ = 0;
  std::size_t blockLeft_ = log_format::blockBytes;
};

class RecordFileSystem final : public rocksdb::FileSystemWrapper {
 public:
  using FileSystemWrapper::FileSystemWrapper;

  [[nodiscard]] const char* Name() const override { return "RecordFileSystem"; }

  rocksdb::IOStatus NewSequentialFile(const std::string& path, const rocksdb::FileOptions& options,
                                      std::unique_ptr<rocksdb::FSSequentialFile>* file,
                                      rocksdb::IODebugContext* context) override {
    rocksdb::IOStatus status = target()->NewSequentialFile(path, options, file, context);
    const std::string name = std::filesystem::path(path).filename();
    if (status.ok() && (name.ends_with(".log") || name.starts_with("MANIFEST-")))
      *file = std::make_unique<RecordFile>(std::move(*file));
    return status;
  }
};

}  // namespace

std::shared_ptr<rocksdb::FileSystem> withNoRecycledRecords(
    const std::shared_ptr<rocksdb::FileSystem>& files) {
  return std::make_shared<RecordFileSystem>(files);
}

}  // namespace bennu
