// The Parquet files that a database has made, from their creation to their deletion.
//
// The catalog has a claim on each, which is synced before the file is created and removed after it
// is deleted. An opening deletes the claimed files that no store lists. So whatever a crash cuts
// short leaves nothing behind, and no file of another's is ever touched.
#pragma once

#include <deque>
#include <mutex>
#include <set>
#include <span>

#include "storage/files/file_list.h"
#include "storage/kv/storage.h"
#include "storage/parquet/parquet_file.h"

namespace bennu {

// Thread-safe.
class FileRegistry {
 public:
  // `chunkRows` sets the size of row groups.
  FileRegistry(Storage& storage, std::size_t chunkRows);

  [[nodiscard]] Storage& storage() const { return storage_; }
  [[nodiscard]] std::size_t chunkRows() const { return chunkRows_; }
  [[nodiscard]] std::filesystem::path pathOf(const FileLocation& location) const;
  [[nodiscard]] FileSystem systemOf(const FileLocation& location) const;
  [[nodiscard]] ParquetFilePtr open(FileRecord record);

  // Claims a place, and creates a file there under a name that other programs pass over. Its
  // finishAs(pathOf(place)) shows it.
  [[nodiscard]] std::unique_ptr<OutputFile> create(const FileLocation& location);
  // Deletes a file that no reader can need. If that fails, the next opening tries again.
  void discard(const FileLocation& location) noexcept;

  // For files that a published change has taken out of their stores. They go after their last
  // reader.
  void retire(std::span<const FileRecord> records) noexcept;
  void discardRetired() noexcept;
  // For an opening.
  void discardAllBut(const std::set<FileLocation>& listed);

 private:
  struct Retired {
    std::uint64_t unreadFrom = 0;  // No snapshot of this sequence number or a later one needs it.
    FileLocation location;
  };

  void recordOwnership(const FileLocation& location, Durability durability);

  Storage& storage_;
  std::size_t chunkRows_;
  FooterCache footers_;
  std::mutex foldersMutex_;  // Keeps an empty folder from going just as a file is put in it.
  std::mutex retiredMutex_;
  std::deque<Retired> retired_;
};

// The files that one change writes. They are deleted with this, unless keep() has been called.
// Thread-safe.
class NewFiles {
 public:
  explicit NewFiles(FileRegistry& registry) : registry_(registry) {}
  NewFiles(const NewFiles&) = delete;
  NewFiles& operator=(const NewFiles&) = delete;
  ~NewFiles();

  [[nodiscard]] FileRegistry& registry() const { return registry_; }
  [[nodiscard]] std::unique_ptr<OutputFile> create(const FileLocation& location);
  // Call it before the write that lists them, as one that reports failure may still be stored.
  void keep() { locations_.clear(); }

 private:
  FileRegistry& registry_;
  std::mutex mutex_;
  std::vector<FileLocation> locations_;
};

}  // namespace bennu
