#include "storage/kv/foreign_store.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rocksdb/db.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "storage/kv/key_space.h"
#include "storage/kv/rocksdb_options.h"
#include "storage/kv/status.h"

namespace bennu {
namespace {

std::string contentOf(const std::string& path) {
  std::string content;
  rocksdb::ReadFileToString(rocksdb::Env::Default(), path, &content).PermitUncheckedError();
  return content;
}

// Returns a fingerprint of the database. It changes when the owning program adds or deletes a file
// or a column family, or when another database replaces this one.
std::string stampOf(const std::string& directory) {
  const std::string manifest(absl::StripAsciiWhitespace(contentOf(directory + "/CURRENT")));
  std::error_code ignored;
  return fmt::format("{} {} {}", contentOf(directory + "/IDENTITY"), manifest,
                     std::filesystem::file_size(directory + '/' + manifest, ignored));
}

}  // namespace

// One column family of another program's database. The database is opened as a RocksDB secondary
// instance, which takes no lock and, because it is given its own logger, writes no file.
class ForeignColumnFamily {
 public:
  ForeignColumnFamily(std::string directory, const std::string& name)
      : directory_(std::move(directory)), stamp_(stampOf(directory_)) {
    const rocksdb::Options options = makeForeignOptions(directory_);
    std::vector<std::string> names;
    require(rocksdb::DB::ListColumnFamilies(options, directory_, &names));
    if (std::ranges::count(names, name) == 0) {
      fail(ErrorCode::CannotOpen, "The RocksDB in {} has no column family '{}'. It has '{}'.",
           directory_, name, fmt::join(names, "', '"));
    }
    std::vector<rocksdb::ColumnFamilyDescriptor> wanted{
        {rocksdb::kDefaultColumnFamilyName, options}};
    if (name != rocksdb::kDefaultColumnFamilyName) wanted.emplace_back(name, options);
    requireAllFiles(options, wanted);
    std::vector<rocksdb::ColumnFamilyHandle*> handles;
    require(rocksdb::DB::OpenAsSecondary(options, directory_, directory_, wanted, &handles, &db_));
    for (rocksdb::ColumnFamilyHandle* handle : handles)
      families_.push_back(std::make_shared<const ColumnFamily>(*db_, handle));
  }

  [[nodiscard]] const std::string& directory() const { return directory_; }
  // The instance can follow the owner's write-ahead log only while this is true. After a flush,
  // RocksDB would keep returning the values that it had read from the log, and they would hide
  // newer values in the files.
  [[nodiscard]] bool hasSameFiles() const { return stampOf(directory_) == stamp_; }
  // Reads the owner's latest writes. Returns false if the database must be reopened instead.
  [[nodiscard]] bool catchUp() const {
    return hasSameFiles() && db_->TryCatchUpWithPrimary().ok() && hasSameFiles();
  }
  [[nodiscard]] rocksdb::Iterator* newIterator() const {
    return db_->NewIterator(rocksdb::ReadOptions(), families_.back()->handle());
  }

 private:
  // A secondary instance takes a missing or truncated file for one that the owner has yet to write,
  // and shows an older state. A read-only instance reports the file.
  void requireAllFiles(const rocksdb::Options& options,
                       const std::vector<rocksdb::ColumnFamilyDescriptor>& wanted) const {
    std::unique_ptr<rocksdb::DB> db;
    std::vector<rocksdb::ColumnFamilyHandle*> handles;
    const rocksdb::Status status =
        rocksdb::DB::OpenForReadOnly(options, directory_, wanted, &handles, &db);
    for (rocksdb::ColumnFamilyHandle* handle : handles)
      db->DestroyColumnFamilyHandle(handle).PermitUncheckedError();
    if (hasSameFiles()) require(status);
  }

  void require(const rocksdb::Status& status) const {
    if (!status.ok())
      fail(ErrorCode::CannotOpen, "Cannot open the RocksDB in {}: {}", directory_,
           status.ToString());
  }

  std::string directory_;
  std::string stamp_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<ColumnFamilyPtr> families_;
};

ForeignCursor::ForeignCursor(std::shared_ptr<ForeignColumnFamily> family)
    : family_(std::move(family)), iterator_(family_->newIterator()) {}

ForeignCursor::~ForeignCursor() = default;

bool ForeignCursor::start(const KeySpan& span) {
  high_ = span.high;
  iterator_->Seek(span.low);
  return arrive();
}

bool ForeignCursor::step() {
  iterator_->Next();
  return arrive();
}

std::string_view ForeignCursor::key() const { return iterator_->key().ToStringView(); }

std::string_view ForeignCursor::value() const { return iterator_->value().ToStringView(); }

bool ForeignCursor::arrive() {
  if (iterator_->Valid()) return isBelow(key(), high_);
  check(iterator_->status(), ("Reading " + family_->directory()).c_str());
  return false;
}

std::shared_ptr<ForeignColumnFamily> ForeignStores::open(const std::string& directory,
                                                         const std::string& family) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<ForeignColumnFamily>& opened = opened_[{directory, family}];
  if (opened && opened->catchUp()) return opened;
  opened = nullptr;
  // Retry, because the owner may delete a file after the manifest has been read and before that
  // file is opened.
  constexpr int tries = 3;
  for (int attempt = 1; !opened; ++attempt) {
    try {
      opened = std::make_shared<ForeignColumnFamily>(directory, family);
      if (attempt < tries && !opened->hasSameFiles()) opened = nullptr;
    } catch (const SQLException&) {
      if (attempt == tries) throw;
    }
  }
  return opened;
}

void ForeignStores::closeAll() {
  const std::scoped_lock lock(mutex_);
  opened_.clear();
}

}  // namespace bennu
