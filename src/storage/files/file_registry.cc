#include "storage/files/file_registry.h"

#include <algorithm>
#include <utility>

#include "storage/bucket/volume.h"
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

// Returns the limit of the footer cache. It is small because a parsed footer takes several times
// its encoded size.
std::size_t footerBytesFor(const Storage& storage) {
  return std::max(storage.options().cacheBytes / 32, std::size_t{1} << 20);
}

}  // namespace

FileRegistry::FileRegistry(Storage& storage, std::size_t chunkRows)
    : storage_(storage),
      chunkRows_(chunkRows),
      owner_(storage.options()),
      footers_(footerBytesFor(storage)) {}

fs::path FileRegistry::pathOf(const FileLocation& location) const {
  const fs::path root = location.root.empty() ? storage_.filesDirectory() : fs::path(location.root);
  return location.path.empty() ? root : root / location.path;
}

FileSystem FileRegistry::systemOf(const FileLocation& location) const {
  return location.root.empty() ? storage_.fileSystem() : storage_.machineFileSystem();
}

ParquetFilePtr FileRegistry::open(FileRecord record) {
  const FileLocation location = record.location;
  return std::make_shared<const ParquetFile>(systemOf(location), pathOf(location),
                                             std::move(record), footers_);
}

bool FileRegistry::owns(const FileLocation& location) const {
  if (location.root.empty()) return true;
  std::string record;
  if (!storage_.metadata().get(ownershipKeyOf(location), nullptr, record)) return false;
  return owner_.owns(record, pathOf(location)) ||
         owner_.owns(record, hiddenPathOf(pathOf(location)));
}

std::unique_ptr<OutputFile> FileRegistry::create(const FileLocation& location) {
  WriteBatch ownership;
  ownership.put(storage_.metadata(), ownershipKeyOf(location), owner_.record());
  storage_.write(ownership, location.root.empty() ? Durability::Disk : Durability::Remote);

  const fs::path path = pathOf(location);
  const FileSystem system = systemOf(location);
  const std::scoped_lock lock(foldersMutex_);
  system.createFolder(path.parent_path());
  return std::make_unique<OutputFile>(system, hiddenPathOf(path), path);
}

void FileRegistry::remove(const FileLocation& location) {
  const FileSystem system = systemOf(location);
  const std::scoped_lock lock(foldersMutex_);
  system.removeFile(pathOf(location));
  system.removeFile(hiddenPathOf(pathOf(location)));
  fs::path folder = fs::path(location.path).parent_path();
  while (!folder.empty() && system.removeIfEmpty(pathOf({location.root, folder})))
    folder = folder.parent_path();
}

void FileRegistry::discard(const FileLocation& location) noexcept {
  try {
    if (owns(location)) remove(location);
    forgetOwnership(location);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the ownership record stays.
  }
}

void FileRegistry::forgetOwnership(const FileLocation& location) {
  WriteBatch batch;
  batch.remove(storage_.metadata(), ownershipKeyOf(location));
  storage_.write(batch, Durability::Process);
}

void FileRegistry::hide(const FileLocation& location) const {
  // Other programs must not lose sight of a file until the change has reached the database's
  // bucket.
  if (!location.root.empty()) storage_.awaitDurability(Durability::Remote);
  const FileSystem system = systemOf(location);
  const fs::path path = pathOf(location);
  if (owns(location) && system.exists(path)) system.move(path, hiddenPathOf(path));
}

// A database in a bucket has readers on other machines, and a past that can be opened. So a file
// outside it is left to its garbage collector.
bool FileRegistry::dispose(const FileLocation& location) noexcept try {
  const std::shared_ptr<Volume>& volume = storage_.options().volume;
  if (volume && !location.root.empty() && owns(location)) {
    hide(location);
    volume->writer()->apply({Edit::Kind::Retire, hiddenPathOf(pathOf(location)).native()});
  } else if (owns(location)) {
    remove(location);
  }
  forgetOwnership(location);
  return true;
} catch (const std::exception&) {
  return false;
}

void FileRegistry::retire(std::span<const FileRecord> records) noexcept {
  if (records.empty()) return;
  try {
    // A reader may hold the previous catalog version with a snapshot that is as new as the change.
    // One more write advances the sequence number, which separates such readers from later ones.
    WriteBatch nothing;
    nothing.remove(storage_.metadata(), {&records::fileOwnership, 1});
    storage_.write(nothing, Durability::Process);
    const std::uint64_t sequence = storage_.latestSequence();
    // After one failure the rest are left for later, because each might take a timeout.
    bool isFailing = false;
    for (const FileRecord& record : records) {
      const bool isRead = storage_.isReadBefore(sequence);
      isFailing = isFailing || !(isRead ? tryToHide(record.location) : dispose(record.location));
      if (!isRead && !isFailing) continue;
      const std::scoped_lock lock(retiredMutex_);
      retired_.push_back({sequence, record.location});
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the ownership records stay.
  }
}

bool FileRegistry::tryToHide(const FileLocation& location) const noexcept try {
  hide(location);
  return true;
} catch (const std::exception&) {
  return false;
}

void FileRegistry::discardRetired() noexcept {
  const std::scoped_lock lock(retiredMutex_);
  for (; !retired_.empty() && !storage_.isReadBefore(retired_.front().unreadFrom);
       retired_.pop_front()) {
    if (dispose(retired_.front().location)) continue;
    // The file goes to the back, so that it cannot hold up the others for ever.
    std::ranges::rotate(retired_, retired_.begin() + 1);
    return;
  }
}

void FileRegistry::retireAllBut(const std::set<FileLocation>& listed) {
  std::vector<FileRecord> unlisted;
  records::forEach(storage_.metadata(), {records::fileOwnership},
                   [&](std::string_view ownershipKey, std::string_view) {
                     if (const FileLocation location = locationOfOwnershipKey(ownershipKey);
                         !listed.contains(location))
                       unlisted.push_back({location});
                   });
  retire(unlisted);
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
