#include "storage/files/file_registry.h"

#include <algorithm>
#include <utility>

#include "storage/catalog/record_keys.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

std::string claimOf(const FilePlace& place) {
  return records::prefixOf(records::ownFile, place.root) + place.path;
}

FilePlace placeIn(std::string_view claim) {
  takeBytes(claim, 1);
  const std::string root(takeSized(claim));
  return {root, std::string(claim)};
}

fs::path hidden(const fs::path& path) {
  return path.parent_path() / ('.' + path.filename().string() + ".tmp");
}

// A parsed footer takes several times its bytes.
std::size_t footerBytesFor(const Storage& storage) {
  return std::max(storage.options().cacheBytes / 32, std::size_t{1} << 20);
}

}  // namespace

FileKeeper::FileKeeper(Storage& storage, std::size_t chunkRows)
    : storage_(storage), chunkRows_(chunkRows), footers_(footerBytesFor(storage)) {}

fs::path FileKeeper::pathOf(const FilePlace& place) const {
  const fs::path root = place.root.empty() ? storage_.filesDirectory() : fs::path(place.root);
  return place.path.empty() ? root : root / place.path;
}

FileSystem FileKeeper::systemOf(const FilePlace& place) const {
  return place.root.empty() ? storage_.fileSystem() : FileSystem();
}

ParquetFilePtr FileKeeper::open(FileRecord record) {
  const FilePlace place = record.place;
  return std::make_shared<const ParquetFile>(systemOf(place), pathOf(place), std::move(record),
                                             footers_);
}

void FileKeeper::claim(const FilePlace& place, Durability durability) {
  WriteBatch batch;
  batch.put(storage_.metadata(), claimOf(place), "");
  storage_.write(batch, durability);
}

std::unique_ptr<OutputFile> FileKeeper::create(const FilePlace& place) {
  claim(place, Durability::Disk);
  const fs::path path = pathOf(place);
  const FileSystem system = systemOf(place);
  const std::scoped_lock lock(foldersMutex_);
  system.createFolder(path.parent_path());
  return std::make_unique<OutputFile>(system, hidden(path));
}

void FileKeeper::discard(const FilePlace& place) noexcept {
  try {
    const FileSystem system = systemOf(place);
    {
      const std::scoped_lock lock(foldersMutex_);
      system.removeFile(pathOf(place));
      system.removeFile(hidden(pathOf(place)));
      fs::path folder = fs::path(place.path).parent_path();
      while (!folder.empty() && system.removeIfEmpty(pathOf({place.root, folder})))
        folder = folder.parent_path();
    }
    WriteBatch batch;
    batch.remove(storage_.metadata(), claimOf(place));
    storage_.write(batch, Durability::Process);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): its claim stays.
  }
}

void FileKeeper::retire(std::span<const FileRecord> records) noexcept {
  if (records.empty()) return;
  try {
    // A reader may have the last edition with a snapshot as new as the change. One more write tells
    // those from the readers to come.
    claim(records.front().place, Durability::Process);
    const std::scoped_lock lock(retiredMutex_);
    for (const FileRecord& record : records)
      retired_.push_back({storage_.latestSequence(), record.place});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): their claims stay.
  }
  discardRetired();
}

void FileKeeper::discardRetired() noexcept {
  const std::scoped_lock lock(retiredMutex_);
  if (retired_.empty()) return;
  const std::uint64_t oldest = storage_.oldestReadSequence();
  for (; !retired_.empty() && retired_.front().unreadFrom <= oldest; retired_.pop_front())
    discard(retired_.front().place);
}

void FileKeeper::discardAllBut(const std::set<FilePlace>& listed) {
  records::forEach(storage_.metadata(), {records::ownFile},
                   [&](std::string_view claim, std::string_view) {
                     if (const FilePlace place = placeIn(claim); !listed.contains(place))
                       discard(place);
                   });
}

NewFiles::~NewFiles() {
  for (const FilePlace& place : places_) keeper_.discard(place);
}

std::unique_ptr<OutputFile> NewFiles::create(const FilePlace& place) {
  {
    const std::scoped_lock lock(mutex_);
    places_.push_back(place);
  }
  return keeper_.create(place);
}

}  // namespace bennu
