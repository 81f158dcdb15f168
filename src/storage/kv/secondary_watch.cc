#include "storage/kv/secondary_watch.h"

#include <rocksdb/db.h>
#include <rocksdb/experimental.h>
#include <rocksdb/file_checksum.h>
#include <rocksdb/file_system.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "base/common/error.h"
#include "storage/kv/log_check.h"
#include "storage/kv/log_types.h"

namespace bennu {
namespace {

// Returns the SST files that the manifest lists now, or none if the writer is just replacing the
// manifest.
std::vector<std::filesystem::path> listedSstFiles(const std::filesystem::path& folder,
                                                  rocksdb::FileSystem& files) {
  const std::unique_ptr<rocksdb::FileChecksumList> list(rocksdb::NewFileChecksumList());
  std::vector<std::uint64_t> numbers;
  std::vector<std::string> checksums;
  std::vector<std::string> kinds;
  if (rocksdb::experimental::GetFileChecksumsFromCurrentManifest(&files, folder, list.get()).ok())
    list->GetAllFileChecksums(&numbers, &checksums, &kinds).PermitUncheckedError();
  std::vector<std::filesystem::path> paths;
  for (const std::uint64_t number : numbers)
    paths.push_back(folder / fmt::format("{:06}.sst", number));
  return paths;
}

std::vector<std::filesystem::path> listedSstFiles(const std::filesystem::path& folder) {
  return listedSstFiles(folder, *withNoRecycledRecords(rocksdb::FileSystem::Default()));
}

// Reads a growing file only as far as its size in `sizes`.
class ShownPart final : public rocksdb::FSSequentialFileOwnerWrapper {
 public:
  ShownPart(std::unique_ptr<rocksdb::FSSequentialFile> file, std::string name,
            const LogSizes& sizes)
      : FSSequentialFileOwnerWrapper(std::move(file)), name_(std::move(name)), sizes_(sizes) {}

  rocksdb::IOStatus Read(std::size_t size, const rocksdb::IOOptions& options,
                         rocksdb::Slice* result, char* scratch,
                         rocksdb::IODebugContext* context) override {
    const auto shown = sizes_.find(name_);
    const std::uint64_t end = shown == sizes_.end() ? offset_ : std::max(shown->second, offset_);
    rocksdb::IOStatus status =
        target()->Read(std::min(size, end - offset_), options, result, scratch, context);
    if (status.ok()) offset_ += result->size();
    return status;
  }

 private:
  std::string name_;
  const LogSizes& sizes_;
  std::uint64_t offset_ = 0;
};

bool isGone(const std::filesystem::path& path) {
  return rocksdb::Env::Default()->FileExists(path).IsNotFound();
}

}  // namespace

// Detects files that the writer deletes while the secondary instance is opening. The secondary
// reads the manifest, opens the SST files, opens every log, and only then reads the logs. The
// writer deletes logs oldest first, so no log is missed if the oldest still exists as each log is
// opened.
class SecondaryWatch::Files final : public rocksdb::FileSystemWrapper {
 public:
  explicit Files(const std::filesystem::path& folder)
      : FileSystemWrapper(withNoRecycledRecords(rocksdb::FileSystem::Default())),
        oldestLog_(listLogs(folder).front()),
        sizes_(measureLogs(folder)) {
    sstFiles_ = listedSstFiles(folder, *this);
  }

  [[nodiscard]] const char* Name() const override { return "SecondaryWatch"; }

  rocksdb::IOStatus NewSequentialFile(const std::string& path, const rocksdb::FileOptions& options,
                                      std::unique_ptr<rocksdb::FSSequentialFile>* file,
                                      rocksdb::IODebugContext* context) override {
    const std::string name = std::filesystem::path(path).filename();
    if (isHidden(name)) return rocksdb::IOStatus::PathNotFound(path);
    rocksdb::IOStatus status = target()->NewSequentialFile(path, options, file, context);
    if (status.ok() && isLogOrManifest(name))
      *file = std::make_unique<ShownPart>(std::move(*file), name, sizes_);
    if (path.ends_with(".log"))
      hasMissed_ = isGone(oldestLog_) || std::ranges::any_of(sstFiles_, isGone);
    return status;
  }

  rocksdb::IOStatus GetChildren(const std::string& path, const rocksdb::IOOptions& options,
                                std::vector<std::string>* names,
                                rocksdb::IODebugContext* context) override {
    rocksdb::IOStatus status = target()->GetChildren(path, options, names, context);
    std::erase_if(*names, [&](const std::string& name) { return isHidden(name); });
    return status;
  }

  [[nodiscard]] LogSizes& sizes() { return sizes_; }
  [[nodiscard]] bool hasMissed() const { return hasMissed_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& tables() const { return sstFiles_; }

 private:
  [[nodiscard]] bool isHidden(const std::string& name) const {
    return isLogOrManifest(name) && !sizes_.contains(name);
  }

  std::filesystem::path oldestLog_;
  LogSizes sizes_;
  std::vector<std::filesystem::path> sstFiles_;
  // This starts as true, because until a log is open any failure may be a race with the writer.
  std::atomic<bool> hasMissed_ = true;
};

SecondaryWatch::SecondaryWatch(std::filesystem::path folder)
    : folder_(std::move(folder)),
      files_(std::make_shared<Files>(folder_)),
      env_(rocksdb::NewCompositeEnv(files_)) {}

SecondaryWatch::~SecondaryWatch() = default;

const LogSizes& SecondaryWatch::shownSizes() const { return files_->sizes(); }

void SecondaryWatch::show(LogSizes sizes) { files_->sizes() = std::move(sizes); }

void SecondaryWatch::requireSstFiles(rocksdb::DB& opened) const {
  std::vector<rocksdb::LiveFileMetaData> files;
  opened.GetLiveFilesMetaData(&files);
  std::set<std::filesystem::path> lacking(files_->tables().begin(), files_->tables().end());
  for (const rocksdb::LiveFileMetaData& file : files)
    lacking.erase(folder_ / file.relative_filename);
  if (lacking.empty()) return;
  // A file that was listed before the database was opened, and is still listed, was live
  // throughout.
  for (const std::filesystem::path& table : listedSstFiles(folder_)) {
    if (lacking.contains(table))
      fail(ErrorCode::Corruption, "The file {}, or one that was written with it, is damaged.",
           table.string());
  }
}

bool SecondaryWatch::lostRaceWithWriter() const {
  if (!files_->hasMissed()) return false;
  // A writer removes an SST file from the manifest before deleting it, so a file that is gone but
  // still listed has been lost.
  for (const std::filesystem::path& table : listedSstFiles(folder_)) {
    if (isGone(table) && std::ranges::count(listedSstFiles(folder_), table) > 0)
      fail(ErrorCode::Corruption, "The file {} is missing.", table.string());
  }
  return true;
}

}  // namespace bennu
