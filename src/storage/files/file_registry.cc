#include "storage/files/file_registry.h"

#include <algorithm>
#include <utility>

#include "storage/catalog/record_keys.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

std::string ownershipKeyOf(const FileLocation& location) {
  return records::prefixOf(records::fileOwnership, location.root) + location.path;
}

FileLocation locationOfOwnershipKey(std::string_view ownershipKey) {
  takeBytes(ownershipKey, 1);
  const std::string root(takeSized(ownershipKey));
  return {root, std::string(ownershipKey)};
}

// Returns the temporary name that a file has while it is being written.
fs::path hidden(const fs::path& path) {
  return path.parent_path() / ('.' + path.filename().string() + ".tmp");
}

// Returns the limit of the footer cache. It is small because a parsed footer takes several times
// its encoded size.
std::size_t footerBytesFor(const Storage& storage) {
  return std::max(storage.options().cacheBytes / 32, std::size_t{1} << 20);
}

}  // namespace

FileRegistry::FileRegistry(Storage& storage, std::size_t chunkRows)
    : storage_(storage), chunkRows_(chunkRows), footers_(footerBytesFor(storage)) {}

fs::path FileRegistry::pathOf(const FileLocation& location) const {
  const fs::path root = location.root.empty() ? storage_.filesDirectory() : fs::path(location.root);
  return location.path.empty() ? root : root / location.path;
}

FileSystem FileRegistry::systemOf(const FileLocation& location) const {
  return location.root.empty() ? storage_.fileSystem() : FileSystem();
}

ParquetFilePtr FileRegistry::open(FileRecord record) {
  const FileLocation location = record.location;
  return std::make_shared<const ParquetFile>(systemOf(location), pathOf(location),
                                             std::move(record), footers_);
}

void FileRegistry::recordOwnership(const FileLocation& location, Durability durability) {
  WriteBatch batch;
  batch.put(storage_.metadata(), ownershipKeyOf(location), "");
  storage_.write(batch, durability);
}

std::unique_ptr<OutputFile> FileRegistry::create(const FileLocation& location) {
  recordOwnership(location, Durability::Disk);
  const fs::path path = pathOf(location);
  const FileSystem system = systemOf(location);
  const std::scoped_lock lock(foldersMutex_);
  system.createFolder(path.parent_path());
  return std::make_unique<OutputFile>(system, hidden(path));
}

void FileRegistry::discard(const FileLocation& location) noexcept {
  try {
    const FileSystem system = systemOf(location);
    {
      const std::scoped_lock lock(foldersMutex_);
      system.removeFile(pathOf(location));
      system.removeFile(hidden(pathOf(location)));
      fs::path folder = fs::path(location.path).parent_path();
      while (!folder.empty() && system.removeIfEmpty(pathOf({location.root, folder})))
        folder = folder.parent_path();
    }
    WriteBatch batch;
    batch.remove(storage_.metadata(), ownershipKeyOf(location));
    storage_.write(batch, Durability::Process);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the ownership record stays.
  }
}

void FileRegistry::retire(std::span<const FileRecord> records) noexcept {
  if (records.empty()) return;
  try {
    // A reader may hold the previous catalog version with a snapshot that is as new as the change.
    // One more write advances the sequence number, which separates such readers from later ones.
    recordOwnership(records.front().location, Durability::Process);
    const std::scoped_lock lock(retiredMutex_);
    for (const FileRecord& record : records)
      retired_.push_back({storage_.latestSequence(), record.location});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the ownership records stay.
  }
  discardRetired();
}

void FileRegistry::discardRetired() noexcept {
  const std::scoped_lock lock(retiredMutex_);
  if (retired_.empty()) return;
  const std::uint64_t oldest = storage_.oldestReadSequence();
  for (; !retired_.empty() && retired_.front().unreadFrom <= oldest; retired_.pop_front())
    discard(retired_.front().location);
}

void FileRegistry::discardAllBut(const std::set<FileLocation>& listed) {
  records::forEach(storage_.metadata(), {records::fileOwnership},
                   [&](std::string_view ownershipKey, std::string_view) {
                     if (const FileLocation location = locationOfOwnershipKey(ownershipKey);
                         !listed.contains(location))
                       discard(location);
                   });
}

NewFiles::~NewFiles() {
  for (const FileLocation& location : locations_) registry_.discard(location);
}

std::unique_ptr<OutputFile> NewFiles::create(const FileLocation& location) {
  {
    const std::scoped_lock lock(mutex_);
    locations_.push_back(location);
  }
  return registry_.create(location);
}

}  // namespace bennu
