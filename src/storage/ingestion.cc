#include "storage/ingestion.h"

#include <rocksdb/db.h>
#include <rocksdb/sst_file_writer.h>

#include <atomic>

#include "storage/deferred_deletions.h"
#include "storage/status.h"

namespace bennu {
namespace {

// Large, as many files that overlap stored keys would stall writes until they are compacted.
constexpr std::uint64_t mostFileBytes = std::uint64_t{256} << 20;

}  // namespace

Ingestion::Writer::Writer(Ingestion& ingestion, const Family& family)
    : ingestion_(ingestion), family_(family) {}

Ingestion::Writer::~Writer() = default;

void Ingestion::Writer::add(std::string_view key, std::string_view value) {
  if (!file_) {
    const rocksdb::Options options = family_.db().GetOptions(family_.handle());
    file_ = std::make_unique<rocksdb::SstFileWriter>(
        rocksdb::EnvOptions(options), options, family_.handle(), /*invalidate_page_cache=*/false);
    check(file_->Open(ingestion_.addFile(family_)), "Writing");
  }
  check(value.empty() ? file_->Delete(key) : file_->Put(key, value), "Writing");
  if (file_->FileSize() >= mostFileBytes) finish();
}

void Ingestion::Writer::finish() {
  if (file_) check(std::exchange(file_, nullptr)->Finish(), "Writing");
}

std::string Ingestion::addFile(const Family& family) {
  static std::atomic<std::uint64_t> lastNumber = 0;
  const std::filesystem::path directory =
      storage_.options().directory ? storage_.scratchDirectory() : "/scratch-in-memory";
  check(family.db().GetEnv()->CreateDirIfMissing(directory), "Writing");
  const std::scoped_lock lock(mutex_);
  return files_[&family].emplace_back(directory / (std::to_string(++lastNumber) + ".load"));
}

Ingestion::~Ingestion() {
  for (const auto& [family, paths] : files_) {
    for (const std::string& path : paths)
      family->db().GetEnv()->DeleteFile(path).PermitUncheckedError();
  }
}

void Ingestion::commit() {
  if (files_.empty()) return;
  rocksdb::DB& db = storage_.metadata().db();
  if (storage_.options().directory) check(db.SyncWAL(), "Writing");

  std::vector<rocksdb::IngestExternalFileArg> arguments;
  for (const auto& [family, paths] : files_) {
    // Otherwise RocksDB does this while it holds up every writer.
    family->flush();
    rocksdb::IngestExternalFileArg& argument = arguments.emplace_back();
    argument.column_family = family->handle();
    argument.external_files = paths;
    argument.options.move_files = true;
    argument.options.fill_cache = false;
  }
  // With no snapshot open, the rows could get sequence number 0, and then show in one that is taken
  // while they are being added.
  const SnapshotPtr keepsThemNew = storage_.snapshot();
  DeferredDeletions deletions;
  check(db.IngestExternalFiles(arguments), "Writing");
  deletions.carryOut();
}

}  // namespace bennu
