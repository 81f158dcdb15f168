#include "storage/kv/ingestion.h"

#include <rocksdb/db.h>
#include <rocksdb/sst_file_writer.h>

#include <atomic>
#include <optional>

#include "storage/kv/deferred_deletions.h"
#include "storage/kv/status.h"

namespace bennu {
namespace {

// The limit is large, because many files that overlap existing keys would stall writes until they
// were compacted.
constexpr std::uint64_t maxFileBytes = std::uint64_t{256} << 20;

// Collects a batch's changes to one column family, in the key order that an SST file requires.
class SortedChanges final : public rocksdb::WriteBatch::Handler {
 public:
  explicit SortedChanges(const ColumnFamily& family) : id_(family.handle()->GetID()) {}

  rocksdb::Status PutCF(std::uint32_t family, const rocksdb::Slice& key,
                        const rocksdb::Slice& value) override {
    if (family == id_) entries_[key.ToStringView()] = value;
    return {};
  }

  rocksdb::Status DeleteCF(std::uint32_t family, const rocksdb::Slice& key) override {
    if (family == id_) entries_[key.ToStringView()].reset();
    return {};
  }

  rocksdb::Status DeleteRangeCF(std::uint32_t family, const rocksdb::Slice& low,
                                const rocksdb::Slice& high) override {
    if (family == id_) ranges_.emplace_back(low, high);
    return {};
  }

  [[nodiscard]] bool hasEntries() const { return !entries_.empty(); }
  [[nodiscard]] bool hasRanges() const { return !ranges_.empty(); }

  void writeEntries(rocksdb::SstFileWriter& file) const {
    for (const auto& [key, value] : entries_)
      check(value ? file.Put(key, *value) : file.Delete(key), "Writing");
    check(file.Finish(), "Writing");
  }

  void writeRanges(rocksdb::SstFileWriter& file) const {
    for (const auto& [low, high] : ranges_) check(file.DeleteRange(low, high), "Writing");
    check(file.Finish(), "Writing");
  }

 private:
  std::uint32_t id_;
  std::map<std::string_view, std::optional<rocksdb::Slice>> entries_;
  std::vector<std::pair<rocksdb::Slice, rocksdb::Slice>> ranges_;
};

}  // namespace

Ingestion::Writer::Writer(Ingestion& ingestion, const KeySpace& space)
    : ingestion_(ingestion), space_(space) {}

Ingestion::Writer::~Writer() = default;

void Ingestion::Writer::add(std::string_view key, std::string_view value) {
  if (!file_) {
    file_ = ingestion_.addFile(space_.family());
    const std::scoped_lock lock(ingestion_.mutex_);
    ingestion_.cachedWrite_.addUnlisted(space_);
  }
  key = space_.fullKey(key, key_);
  check(value.empty() ? file_->Delete(key) : file_->Put(key, value), "Writing");
  bytes_ += key.size() + value.size();
  if (file_->FileSize() >= maxFileBytes) finish();
}

void Ingestion::Writer::finish() {
  ingestion_.bytesAdded_ += std::exchange(bytes_, 0);
  if (file_) check(std::exchange(file_, nullptr)->Finish(), "Writing");
}

std::unique_ptr<rocksdb::SstFileWriter> Ingestion::addFile(const ColumnFamily& family) {
  static std::atomic<std::uint64_t> lastNumber = 0;
  const std::filesystem::path directory = storage_.ingestionDirectory();
  check(family.db().GetEnv()->CreateDirIfMissing(directory), "Writing");
  const std::string path = directory / (std::to_string(++lastNumber) + ".load");
  {
    const std::scoped_lock lock(mutex_);
    files_[&family].push_back(path);
  }
  const rocksdb::Options options = family.db().GetOptions(family.handle());
  auto file = std::make_unique<rocksdb::SstFileWriter>(
      rocksdb::EnvOptions(options), options, family.handle(), /*invalidate_page_cache=*/false);
  check(file->Open(path), "Writing");
  return file;
}

Ingestion::~Ingestion() {
  for (const auto& [family, paths] : files_) {
    for (const std::string& path : paths)
      family->db().GetEnv()->DeleteFile(path).PermitUncheckedError();
  }
}

void Ingestion::commit(WriteBatch& changes) {
  // Range tombstones get a file of their own. If they shared a file with other keys, everything in
  // between would be drawn into the compaction that frees the range's space.
  if (files_.empty() && !changes.handle().HasDeleteRange())
    return storage_.write(changes, Durability::Disk);
  cachedWrite_.addUnlisted(changes.cachedWrite());
  for (const ColumnFamily* family : changes.families()) {
    SortedChanges sorted(*family);
    check(changes.handle().Iterate(&sorted), "Writing");
    if (sorted.hasRanges()) sorted.writeRanges(*addFile(*family));
    if (sorted.hasEntries()) sorted.writeEntries(*addFile(*family));
  }
  commit();
}

void Ingestion::commit() {
  if (files_.empty()) return;
  rocksdb::DB& db = storage_.metadata().family().db();
  storage_.syncLog();

  std::vector<rocksdb::IngestExternalFileArg> arguments;
  for (const auto& [family, paths] : files_) {
    // Flush now, because RocksDB would otherwise do so while it blocks every writer.
    family->flush();
    rocksdb::IngestExternalFileArg& argument = arguments.emplace_back();
    argument.column_family = family->handle();
    argument.external_files = paths;
    argument.options.move_files = true;
    argument.options.fill_cache = false;
  }
  // With no snapshot open, the ingested rows could get sequence number 0. They would then appear in
  // a snapshot that was taken during the ingestion.
  const SnapshotPtr sequenceGuard = storage_.snapshot();
  DeferredDeletions deletions;
  cachedWrite_.run(db, [&] { check(db.IngestExternalFiles(arguments), "Writing"); });
  deletions.deleteFiles(*db.GetEnv());
}

}  // namespace bennu
