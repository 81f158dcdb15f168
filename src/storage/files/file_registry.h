// Tracks the Parquet files that a database has written, from their creation to their deletion.
//
// The catalog has an ownership record for each file, which is synced before the file is created and
// removed after the file is deleted. Opening the database deletes the owned files that no store
// lists. A crash therefore leaves no orphaned files, and files that belong to anyone else are never
// touched.
#pragma once

#include <deque>
#include <mutex>
#include <set>
#include <span>

#include "storage/files/file_list.h"
#include "storage/files/file_owner.h"
#include "storage/kv/storage.h"
#include "storage/parquet/parquet_file.h"

namespace bennu {

// This class is thread-safe.
class FileRegistry {
 public:
  // `chunkRows` sets the size of row groups.
  FileRegistry(Storage& storage, std::size_t chunkRows);

  [[nodiscard]] Storage& storage() const { return storage_; }
  [[nodiscard]] std::size_t chunkRows() const { return chunkRows_; }
  [[nodiscard]] std::filesystem::path pathOf(const FileLocation& location) const;
  [[nodiscard]] FileSystem systemOf(const FileLocation& location) const;
  [[nodiscard]] ParquetFilePtr open(FileRecord record);

  // Records ownership of `location`, and creates a file there under a temporary name that other
  // programs ignore. Finishing the file makes it visible.
  [[nodiscard]] std::unique_ptr<OutputFile> create(const FileLocation& location);
  // Deletes a file that no reader can need. If that fails, it is retried the next time that the
  // database is opened.
  void discard(const FileLocation& location) noexcept;

  // Schedules the deletion of files that a published change has removed from their stores. Each
  // file is deleted after its last reader has finished.
  void retire(std::span<const FileRecord> records) noexcept;
  // Deletes the retired files that no reader, in any process, needs any more.
  void discardRetired() noexcept;
  // Retires every owned file that is not in `listed`. It is called when the database is opened.
  void retireAllBut(const std::set<FileLocation>& listed);

 private:
  struct Retired {
    // No snapshot with this sequence number or a later one needs the file.
    std::uint64_t unreadFrom = 0;
    FileLocation location;
  };

  // Returns false for a file that belongs to the database of which this one is a plain copy.
  [[nodiscard]] bool owns(const FileLocation& location) const;

  // Hides a file from the other programs that read its folder.
  void hide(const FileLocation& location) const;
  [[nodiscard]] bool tryToHide(const FileLocation& location) const noexcept;
  // Gets rid of a retired file that no snapshot needs. Returns false if that has failed.
  [[nodiscard]] bool dispose(const FileLocation& location) noexcept;
  void remove(const FileLocation& location);
  void forgetOwnership(const FileLocation& location);

  Storage& storage_;
  std::size_t chunkRows_;
  FileOwner owner_;
  FooterCache footers_;
  // Prevents an empty folder from being removed just as a file is created in it.
  std::mutex foldersMutex_;
  std::mutex retiredMutex_;
  std::deque<Retired> retired_;
};

// Owns the files that one change writes. The destructor deletes them unless keep() has been called.
// create() is thread-safe.
class NewFiles {
 public:
  explicit NewFiles(FileRegistry& registry) : registry_(registry) {}
  NewFiles(const NewFiles&) = delete;
  NewFiles& operator=(const NewFiles&) = delete;
  ~NewFiles();

  [[nodiscard]] FileRegistry& registry() const { return registry_; }
  [[nodiscard]] std::unique_ptr<OutputFile> create(const FileLocation& location);
  // Keeps the files. Call it before the write that lists them in a store, because a write that
  // reports failure may still have been stored.
  void keep() { locations_.clear(); }

 private:
  FileRegistry& registry_;
  std::mutex mutex_;
  std::vector<FileLocation> locations_;
};

}  // namespace bennu
