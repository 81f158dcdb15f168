#include "storage/bucket/bucket_directory.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/common/bytes.h"
#include "base/common/clock.h"
#include "base/common/hash.h"

namespace bennu {
namespace {

constexpr std::size_t parallelReads = 32;
constexpr std::string_view unfinishedMark = "unfinished\n";

}  // namespace

BucketDirectory::BucketDirectory(const BucketOptions& options)
    : url_(options.url),
      bucket_(options.url, options.timeout),
      requests_("bennu-journal", parallelReads + 8) {
  std::optional<std::string> format = bucket_.get(object_keys::format);
  if (format && options.isBackup) refuse("it is not empty");
  if (!format && options.isReadOnly)
    refuse("it is not a Bennu database, and ReadOnly creates none");
  const bool isNew = !format;
  if (isNew) {
    create(options.isBackup);
    format = bucket_.get(object_keys::format);
    if (!format) failDamaged(object_keys::format);
  }
  const bool isOwnBackup = options.isBackup && format == formatText(/*isFinished=*/false);
  if (!isOwnBackup && (options.isBackup || format->ends_with(unfinishedMark)))
    refuse("it holds a backup that has not been finished");
  readFormat(*format);

  if (options.isReadOnly || !bucket_.putIfAbsent(object_keys::format, *format)) return;
  if (isNew) bucket_.remove(object_keys::format);
  refuse(
      "its store ignores conditional writes (If-None-Match), so it could not keep out a second "
      "writer");
}

void BucketDirectory::refuse(std::string_view reason) const {
  fail(ErrorCode::CannotOpen, "Cannot open {}: {}.", url_, reason);
}

void BucketDirectory::failDamaged(std::string_view key) const {
  fail(ErrorCode::Corruption, "The object {} is missing or has been changed.", bucket_.urlOf(key));
}

std::string BucketDirectory::formatText(bool isFinished) const {
  return fmt::format("bennu {} in a bucket\nid {:016x}\ncreated {}\n{}", formatVersion, databaseId_,
                     createdAt_, isFinished ? "" : unfinishedMark);
}

// If another process is creating the database too, the first FORMAT counts for both.
void BucketDirectory::create(bool isBackup) {
  const auto isForeign = [](const ObjectInfo& object) {
    return !object.key.empty() && !object.key.ends_with('/');
  };
  if (std::ranges::any_of(bucket_.list("", {.limit = 10}), isForeign) &&
      !bucket_.head(object_keys::format))
    refuse(isBackup ? "it is not empty"
                    : "it is not empty, and has no FORMAT object as a Bennu database does");
  databaseId_ = randomId();
  createdAt_ = wallClockMillis();
  (void)bucket_.putIfAbsent(object_keys::format, formatText(!isBackup));
}

void BucketDirectory::readFormat(std::string_view content) {
  int version = 0;
  if (RE2::PartialMatch(content, R"(^bennu (\d+) in a bucket\n)", &version) &&
      version > formatVersion)
    refuse(fmt::format("it has the newer format {}, and this version of Bennu reads up to {}",
                       version, formatVersion));
  if (RE2::FullMatch(content, R"(bennu \d+\n)"))
    refuse("it is a copy of a database's directory. BACKUP TO copies a database into a bucket");
  if (version == 0 || !RE2::PartialMatch(content, R"(\nid (\w+)\ncreated (\d+)\n)",
                                         RE2::Hex(&databaseId_), &createdAt_))
    refuse("its FORMAT object is not that of a Bennu database");
}

void BucketDirectory::finishBackup() {
  createdAt_ = wallClockMillis();
  bucket_.put(object_keys::format, formatText(/*isFinished=*/true));
}

std::uint64_t BucketDirectory::checksumOf(std::string_view key, std::string_view bytes) const {
  return hashBytes(bytes, hashBytes(key, databaseId_));
}

std::string BucketDirectory::withChecksum(std::string_view key, std::string bytes) const {
  appendLittleEndian(bytes, checksumOf(key, bytes));
  return bytes;
}

std::optional<std::string> BucketDirectory::findChecked(std::string_view key) const {
  std::optional<std::string> bytes = bucket_.get(key);
  if (!bytes) return bytes;
  if (bytes->size() < sizeof(std::uint64_t)) failDamaged(key);
  const std::size_t size = bytes->size() - sizeof(std::uint64_t);
  const auto stored = loadLittleEndian<std::uint64_t>(bytes->data() + size);
  bytes->resize(size);
  if (stored != checksumOf(key, *bytes)) failDamaged(key);
  return bytes;
}

std::string BucketDirectory::getChecked(std::string_view key) const {
  std::optional<std::string> bytes = findChecked(key);
  if (!bytes) failDamaged(key);
  return std::move(*bytes);
}

std::vector<object_keys::Numbers> BucketDirectory::list(std::string_view folder,
                                                        const ObjectStore::Query& query) const {
  std::vector<object_keys::Numbers> found;
  for (ObjectInfo& object : bucket_.list(folder, query)) {
    if (std::optional<object_keys::Numbers> numbers = object_keys::parse(std::move(object.key)))
      found.push_back(std::move(*numbers));
  }
  return found;
}

std::uint64_t BucketDirectory::checkpointedPosition() const {
  const std::vector newest = list(object_keys::checkpoints, {.limit = 10});
  return newest.empty() ? 0 : newest.front().position;
}

std::uint64_t BucketDirectory::lastPosition(std::uint64_t known) const {
  const std::vector later = list(object_keys::entries, {.after = object_keys::ofEntry(known)});
  return later.empty() ? known : later.back().position;
}

bool BucketDirectory::putEntry(std::uint64_t position, std::string entry, bool isRetried) const {
  const std::string key = object_keys::ofEntry(position);
  entry = withChecksum(key, std::move(entry));
  if (bucket_.putIfAbsent(key, entry, isRetried)) return true;
  const std::optional<std::string> stored = bucket_.get(key);
  if (!stored)
    fail(ErrorCode::Io, "Writing {} failed: the store says that it exists, and does not have it.",
         bucket_.urlOf(key));
  return stored == entry;
}

std::optional<JournalEntry> BucketDirectory::findEntry(std::uint64_t position) const {
  const std::optional<std::string> bytes = findChecked(object_keys::ofEntry(position));
  if (!bytes) return std::nullopt;
  return JournalEntry::decode(*bytes);
}

void BucketDirectory::putCheckpoint(const Checkpoint& checkpoint, std::int64_t time) const {
  const std::string key = object_keys::ofCheckpoint(checkpoint.state.position, time);
  bucket_.put(key, withChecksum(key, checkpoint.encode()));
}

Checkpoint BucketDirectory::getCheckpoint(const std::string& key) const {
  return Checkpoint::decode(getChecked(key));
}

Blob BucketDirectory::putLogPiece(std::uint64_t position, std::string bytes) const {
  const Blob piece{position, randomId(), bytes.size()};
  const std::string key = object_keys::ofBlobPart(piece, 0);
  bucket_.put(key, withChecksum(key, std::move(bytes)));
  return piece;
}

JournalState BucketDirectory::loadCheckpoint(std::int64_t until) {
  const std::vector listed = list(object_keys::checkpoints, {.limit = until == INT64_MAX ? 10 : 0});
  const auto newest = std::ranges::find_if(
      listed, [&](const object_keys::Numbers& each) { return each.time() <= until; });
  if (newest == listed.end()) return {};
  Checkpoint checkpoint = getCheckpoint(newest->key);
  for (const auto& [name, pieces] : checkpoint.savedLogs) {
    std::vector<std::string> contents(pieces.size());
    requests_.forEach(pieces.size(), parallelReads, [&](std::size_t i) {
      contents[i] = getChecked(object_keys::ofBlobPart(pieces[i], 0));
    });
    absl::Cord start;
    // Clang and GCC give different names to the overload that takes a string, so a view is passed.
    for (const std::string_view content : contents) start.Append(content);
    checkpoint.state.files.at(name).bytes.Prepend(start);
  }
  return std::move(checkpoint.state);
}

void BucketDirectory::requireOnlyFences(std::uint64_t first, std::uint64_t last) const {
  for (const object_keys::Numbers& later :
       list(object_keys::entries, {.after = object_keys::ofEntry(first)})) {
    if (later.position > last) break;
    const std::optional<JournalEntry> entry = findEntry(later.position);
    // A writer may have filled the gap, and gone on, since the entry was found to be missing.
    if (entry && !entry->isFence && !findEntry(first)) failDamaged(object_keys::ofEntry(first));
  }
}

BucketDirectory::End BucketDirectory::replay(JournalState& state, std::int64_t until) {
  // The entries are listed a page at a time, because a day of them may follow `until`.
  constexpr int pageSize = 1000;
  for (bool hasMore = true; hasMore;) {
    const std::vector page = list(
        object_keys::entries, {.after = object_keys::ofEntry(state.position), .limit = pageSize});
    hasMore = std::ssize(page) >= pageSize;
    while (!page.empty() && state.position < page.back().position) {
      std::vector<std::optional<JournalEntry>> entries(
          std::min(page.back().position - state.position, 4 * parallelReads));
      requests_.forEach(entries.size(), parallelReads,
                        [&](std::size_t i) { entries[i] = findEntry(state.position + 1 + i); });
      for (const std::optional<JournalEntry>& entry : entries) {
        if (!entry) {
          requireOnlyFences(state.position + 1, page.back().position);
          return End::Fence;
        }
        if (!state.apply(*entry, until)) return End::Time;
      }
    }
  }
  return End::Last;
}

}  // namespace bennu
