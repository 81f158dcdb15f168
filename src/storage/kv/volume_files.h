#pragma once

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <memory>
#include <mutex>
#include <optional>

#include "storage/bucket/volume.h"
#include "storage/kv/log_sizes.h"

namespace bennu {

// The file system in which RocksDB keeps a database that lives in a bucket. Its sorted files and
// Parquet files are blobs, which exist once they have been synced. Its logs and manifests are in
// the journal. The files that no later opening needs, such as LOCK and OPTIONS, stay in memory.
class VolumeFiles final : public rocksdb::FileSystemWrapper {
 public:
  static constexpr std::string_view root = "/bucket/";

  // A reader sees the volume's latest moment, until it calls catchUp().
  explicit VolumeFiles(Volume& volume);

  [[nodiscard]] const char* Name() const override { return "VolumeFiles"; }

  // These three functions are for a reader. Nothing may be reading the database during catchUp().
  [[nodiscard]] LogSizes shownSizes() const;
  [[nodiscard]] LogSizes latestSizes() const;
  void catchUp() { moment_ = volume_.latest(); }

  // Throws the first Corruption that a read has met. A secondary instance would pass over it.
  void requireNoDamage() const;
  // Verifies every blob in the bucket, and throws Corruption for the first that is damaged.
  void verifyBlobs(const Cancellation& cancellation) const;
  // Deletes the files in a folder.
  void clearFolder(const std::string& folder);

  rocksdb::IOStatus NewSequentialFile(const std::string& path, const rocksdb::FileOptions& options,
                                      std::unique_ptr<rocksdb::FSSequentialFile>* file,
                                      rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus NewRandomAccessFile(const std::string& path,
                                        const rocksdb::FileOptions& options,
                                        std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                                        rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                    std::unique_ptr<rocksdb::FSWritableFile>* file,
                                    rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus ReopenWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                       std::unique_ptr<rocksdb::FSWritableFile>* file,
                                       rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus SyncFile(const std::string& path, const rocksdb::FileOptions& fileOptions,
                             const rocksdb::IOOptions& options, bool usesFsync,
                             rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus FileExists(const std::string& path, const rocksdb::IOOptions& options,
                               rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus GetFileSize(const std::string& path, const rocksdb::IOOptions& options,
                                std::uint64_t* size, rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus GetChildren(const std::string& folder, const rocksdb::IOOptions& options,
                                std::vector<std::string>* names,
                                rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus GetChildrenFileAttributes(const std::string& folder,
                                              const rocksdb::IOOptions& options,
                                              std::vector<rocksdb::FileAttributes>* files,
                                              rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus DeleteFile(const std::string& path, const rocksdb::IOOptions& options,
                               rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus RenameFile(const std::string& from, const std::string& to,
                               const rocksdb::IOOptions& options,
                               rocksdb::IODebugContext* context) override;
  rocksdb::IOStatus LinkFile(const std::string& from, const std::string& to,
                             const rocksdb::IOOptions& options,
                             rocksdb::IODebugContext* context) override;

 private:
  class SequentialFile;
  class RandomAccessFile;

  void inspect(absl::FunctionRef<void(const FileTree& files)> inspector) const;
  [[nodiscard]] std::optional<JournalFile> find(std::string_view name) const;
  [[nodiscard]] bool isNamed(const Blob& blob) const;
  // Throws ReadOnlyConnection for a reader.
  [[nodiscard]] JournalWriter& writer() const;
  [[nodiscard]] rocksdb::IOStatus read(const JournalFile& file, std::uint64_t offset,
                                       std::span<char> out, rocksdb::Slice& result);

  Volume& volume_;
  MomentPtr moment_;
  mutable std::mutex damageMutex_;
  std::optional<SQLException> damage_;
};

}  // namespace bennu
