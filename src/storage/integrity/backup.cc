// A backup reads the rows and writes them again, instead of hard-linking files as a RocksDB
// checkpoint does. So the copy shares no disk block with the original, every checksum is verified
// on the way, and an in-memory or read-only database is copied in the same way. Segments are left
// out, and the copy seals its own chunks later.
#include "storage/integrity/backup.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>
#include <vector>

#include "storage/bucket/volume.h"
#include "storage/catalog/record_keys.h"
#include "storage/codec/row_key.h"
#include "storage/integrity/file_check.h"
#include "storage/kv/cursor.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t megabyte = std::size_t{1} << 20;

// Returns a span that covers every key. No key in any key space starts with the byte 0xFF.
const KeySpan& allKeys() {
  static const KeySpan span{"", "\xFF"};
  return span;
}

// Returns the folder inside the backup that holds the table's Parquet files.
FileLocation ownFolderOf(const Table& table) {
  return {"", table.folder.path.empty() ? folderNameOf(table) : table.folder.path};
}

StorageOptions forCopying(StorageOptions options) {
  options.cacheBytes = megabyte;
  options.keepsCounters = false;
  return options;
}

class Copier {
 public:
  Copier(CatalogManager& source, StorageOptions target, const Cancellation& cancellation)
      : source_(source),
        cancellation_(cancellation),
        target_(forCopying(std::move(target))),
        files_(target_, source.files().chunkRows()) {
    std::tie(version_, snapshot_) = source.pinBetweenChanges();
  }

  void run() {
    copyCatalog();
    for (const auto& [name, table] : version_->catalog.tables()) {
      if (table->is<SystemTable>()) continue;
      for (const RowLayout* layout : table->layouts()) copyStore(*table, *layout);
    }
    detachFromOriginal();
    target_.syncLog();
  }

 private:
  void copyCatalog() {
    Cursor cursor(source_.storage().metadata(), snapshot_.get(), Direction::Forward,
                  /*fillsCache=*/false);
    for (bool more = cursor.start(allKeys()); more; more = cursor.step()) {
      cancellation_.check();
      // If the copy had the original's file ownership records, it would delete the original's
      // files.
      if (cursor.key().front() == records::fileOwnership) continue;
      WriteBatch record;
      record.put(target_.metadata(), cursor.key(), cursor.value());
      target_.write(record, Durability::Process);
    }
  }

  void copyStore(const Table& table, const RowLayout& layout) {
    const KeySpace& from = version_->store(layout).keySpace();
    const KeySpacePtr to = target_.createKeySpace(
        std::to_string(layout.store), from.isShared() ? Placement::Shared : Placement::Own);
    if (!to->isShared() && table.options.compression != TableOptions().compression)
      to->family().setCompression(table.options.compression);
    const bool listsFiles = &layout == &table.layout && table.mayListFiles();

    Ingestion ingestion(target_);
    Ingestion::Writer writer(ingestion, *to);
    Cursor cursor(from, snapshot_.get(), Direction::Forward, /*fillsCache=*/false);
    std::size_t count = 0;
    for (bool more = cursor.start(listsFiles ? KeySpan().under({rowSpace}) : allKeys()); more;
         more = cursor.step()) {
      if (++count % batchRows == 0) cancellation_.check();
      writer.add(cursor.key(), cursor.value());
    }
    for (FileRecord& record :
         listsFiles ? listAllFiles(from, snapshot_.get()) : std::vector<FileRecord>()) {
      copyFile(table, record);
      writer.add(record.key(), record.value());
    }
    for (bool more = listsFiles && cursor.start({{tombstoneSpace}, allKeys().high}); more;
         more = cursor.step())
      writer.add(cursor.key(), cursor.value());
    writer.finish();
    ingestion.commit();
  }

  // Verifies a Parquet file, copies it into the backup, and points `record` at the copy.
  void copyFile(const Table& table, FileRecord& record) {
    FileRegistry& registry = source_.files();
    const ParquetFilePtr from = registry.open(record);
    verifyFile(table, *from, cancellation_);

    record.location = {"", table.folder.path.empty()
                               ? ownFolderOf(table).path + '/' + record.location.path
                               : record.location.path};
    const std::unique_ptr<OutputFile> to = files_.create(record.location);
    std::string piece;
    for (std::uint64_t offset = 0; offset < from->size(); offset += piece.size()) {
      cancellation_.check();
      piece.resize(std::min<std::uint64_t>(megabyte, from->size() - offset));
      from->read(offset, piece);
      to->append(piece);
    }
    to->finish();
  }

  // Points each table's folder inside the backup, because the copy must never write among the
  // original's files. Pauses each pipeline, because the original goes on with it.
  void detachFromOriginal() {
    const StoredCatalog before = loadCatalog(target_.metadata(), source_.expressionBinder());
    Catalog after = before.catalog;
    ChangedObjects changed;
    for (const auto& [name, table] : before.catalog.tables()) {
      const bool hasOuterFolder = !table->folder.root.empty() && !table->is<ExternalTable>();
      if (!hasOuterFolder && table->pipelines.empty()) continue;
      const auto moved = std::make_shared<Table>(*table);
      if (hasOuterFolder) moved->folder = ownFolderOf(*table);
      for (PipelineDefinition& pipeline : moved->pipelines) pipeline.isPaused = true;
      after.put(moved);
      changed.tables.set(moved->id, true);
    }
    WriteBatch changes;
    saveCatalogChanges(before.catalog, after, changed, source_.clock().now(), target_.metadata(),
                       changes);
    target_.write(changes, Durability::Process);
  }

  CatalogManager& source_;
  const Cancellation& cancellation_;
  CatalogVersionPtr version_;
  SnapshotPtr snapshot_;
  Storage target_;
  FileRegistry files_;
};

void requireUsable(const fs::path& target, const std::optional<fs::path>& original) {
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::CannotOpen, "Cannot back up to {}: {}.", target.string(), reason);
  };
  if (original &&
      std::ranges::mismatch(*original, fs::weakly_canonical(target)).in1 == original->end())
    refuse("it is inside the database");
  if (!fs::exists(target)) return;
  if (!fs::is_directory(target)) refuse("it is a file");
  for (const fs::directory_entry& entry : fs::directory_iterator(target)) {
    if (entry.path().filename() != "lost+found") refuse("it is not empty");
  }
}

void removeObjects(const std::string& url) noexcept {
  try {
    const Bucket bucket(url);
    // FORMAT goes last, so that the remains never look like anything but an unfinished backup.
    for (const std::string_view prefix : {object_keys::blobs, object_keys::entries,
                                          object_keys::checkpoints, object_keys::format}) {
      for (const ObjectInfo& object : bucket.list(prefix)) bucket.remove(object.key);
    }
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the first error says more.
  }
}

void backUpToBucket(CatalogManager& source, const std::string& url,
                    const Cancellation& cancellation) {
  const std::shared_ptr<Volume>& original = source.storage().options().volume;
  if (original && (url + '/').starts_with(original->options().url + '/'))
    fail(ErrorCode::CannotOpen, "Cannot back up to {}: it is inside the database.", url);
  const fs::path scratch = source.storage().scratchDirectory();
  const fs::path localFolder = (scratch.empty() ? fs::temp_directory_path() : scratch) /
                               fmt::format("bennu-backup-{:x}", randomId());
  const absl::Cleanup removeLocalFolder = [&] {
    std::error_code ignored;
    fs::remove_all(localFolder, ignored);
  };
  std::shared_ptr<Volume> volume = Volume::open(
      {.url = url, .isBackup = true, .localFolder = localFolder, .cacheBytes = 64 * megabyte});
  try {
    Copier(source, {.volume = volume}, cancellation).run();
    volume->writer()->awaitShipped();
    volume->writer()->release();
    volume->directory().finishBackup();
  } catch (...) {
    volume = nullptr;
    removeObjects(url);
    throw;
  }
}

}  // namespace

void backUp(CatalogManager& source, const fs::path& target, const Cancellation& cancellation) try {
  if (isObjectUrl(target.native())) return backUpToBucket(source, target, cancellation);
  requireUsable(target, source.storage().options().directory);
  const FileSystem system = source.storage().machineFileSystem();
  system.createFolder(target);
  system.restrictAccess(target);
  const fs::path unfinished = target / "unfinished";
  if (!fs::create_directory(unfinished))
    fail(ErrorCode::CannotOpen, "Another backup is being made in {}.", target.string());
  try {
    Copier(source, {.directory = unfinished}, cancellation).run();
    // FORMAT is moved last, because that file is what makes the directory a database.
    for (const char* part : {"data", "files", "FORMAT"}) {
      if (fs::exists(unfinished / part)) system.move(unfinished / part, target / part);
    }
  } catch (...) {
    std::error_code ignored;
    for (const char* part : {"FORMAT", "data", "files", "unfinished"})
      fs::remove_all(target / part, ignored);
    throw;
  }
  fs::remove_all(unfinished);
} catch (const fs::filesystem_error& error) {
  fail(ErrorCode::Io, "Backing up to {} failed: {}.", target.string(), error.code().message());
}

}  // namespace bennu
