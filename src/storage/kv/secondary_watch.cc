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
std::vector<std::filesystem::path> listedSstFiles(const std::filesystem::path& folder) {
  const std::unique_ptr<rocksdb::FileChecksumList> list(rocksdb::NewFileChecksumList());
  std::vector<std::uint64_t> numbers;
  std::vector<std::string> checksums;
  std::vector<std::string> kinds;
  if (rocksdb::experimental::GetFileChecksumsFromCurrentManifest(
          withNoRecycledRecords(rocksdb::FileSystem::Default()).get(), folder, list.get())
          .ok())
    list->GetAllFileChecksums(&numbers, &checksums, &kinds).PermitUncheckedError();
  std::vector<std::filesystem::path> paths;
  for (const std::uint64_t number : numbers)
    paths.push_back(folder / fmt::format("{:06}.sst", number));
  return paths;
}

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
        sstFiles_(listedSstFiles(folder)) {}

  [[nodiscard]] const char* Name() const override { return "SecondaryWatch"; }

  rocksdb::IOStatus NewSequentialFile(const std::string& path, const rocksdb::FileOptions& options,
                                      std::unique_ptr<rocksdb::FSSequentialFile>* file,
                                      rocksdb::IODebugContext* context) override {
    rocksdb::IOStatus status = target()->NewSequentialFile(path, options, file, context);
    if (path.ends_with(".log"))
      hasMissed_ = isGone(oldestLog_) || std::ranges::any_of(sstFiles_, isGone);
    return status;
  }

  [[nodiscard]] bool hasMissed() const { return hasMissed_; }
  [[nodiscard]] const std::vector<std::filesystem::path>& tables() const { return sstFiles_; }

 private:
  std::filesystem::path oldestLog_;
  std::vector<std::filesystem::path> sstFiles_;
  // This starts as true, because until a log is open any failure may be a race with the writer.
  std::atomic<bool> hasMissed_ = true;
};

SecondaryWatch::SecondaryWatch(std::filesystem::path folder)
    : folder_(std::move(folder)),
      files_(std::make_shared<Files>(folder_)),
      env_(rocksdb::NewCompositeEnv(files_)) {}

SecondaryWatch::~SecondaryWatch() = default;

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
