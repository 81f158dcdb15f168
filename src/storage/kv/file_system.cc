#include "storage/kv/file_system.h"

#include <rocksdb/env.h>

#include <cstring>
#include <utility>

#include "base/common/error.h"
#include "storage/bucket/object_files.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

void require(const rocksdb::Status& status, const char* action, const fs::path& path) {
  if (!status.ok())
    fail(status.IsCorruption() ? ErrorCode::Corruption : ErrorCode::Io, "{} {} failed: {}", action,
         path.string(), status.ToString());
}

void syncFolder(rocksdb::Env& env, const fs::path& folder) {
  std::unique_ptr<rocksdb::Directory> opened;
  require(env.NewDirectory(folder, &opened), "Syncing", folder);
  require(opened->Fsync(), "Syncing", folder);
}

}  // namespace

InputFile::InputFile(const FileSystem& system, fs::path path) : path_(std::move(path)) {
  if (isObjectUrl(path_.native())) {
    object_ = std::make_unique<ObjectInput>(path_);
    size_ = object_->size();
    return;
  }
  const rocksdb::Status opened = system.env().NewRandomAccessFile(path_, &file_, {});
  if (!opened.ok() && system.env().FileExists(path_).IsNotFound())
    fail(ErrorCode::Corruption, "The file {} is missing.", path_.string());
  require(opened, "Opening", path_);
  require(system.env().GetFileSize(path_, &size_), "Opening", path_);
}

InputFile::~InputFile() = default;

void InputFile::read(std::uint64_t offset, std::span<char> out) const {
  if (out.empty()) return;  // RocksDB would report an empty read as a failure.
  if (object_) return void(object_->read(offset, out.size()).copy(out.data(), out.size()));
  rocksdb::Slice bytes;
  require(file_->Read(offset, out.size(), &bytes, out.data()), "Reading", path_);
  if (bytes.size() != out.size())
    fail(ErrorCode::Corruption, "The file {} ends too early.", path_.string());
  if (bytes.data() != out.data()) std::memcpy(out.data(), bytes.data(), out.size());
}

OutputFile::OutputFile(const FileSystem& system, fs::path temporary, fs::path target)
    : env_(system.env()), path_(std::move(temporary)), target_(std::move(target)) {
  if (isObjectUrl(target_.native())) {
    object_ = std::make_unique<ObjectOutput>(target_.native());
    return;
  }
  require(env_.NewWritableFile(path_, &file_, {}), "Creating", path_);
  system.restrictAccess(path_);
}

OutputFile::~OutputFile() = default;

void OutputFile::append(std::string_view bytes) {
  object_ ? object_->append(bytes) : require(file_->Append(bytes), "Writing", path_);
}

void OutputFile::finish() {
  if (object_) return object_->finish();
  require(file_->Sync(), "Writing", path_);
  require(file_->Close(), "Writing", path_);
  require(env_.RenameFile(path_, target_), "Renaming", path_);
  syncFolder(env_, target_.parent_path());
}

FileSystem::FileSystem(fs::perms permissions)
    : env_(rocksdb::Env::Default()), permissions_(permissions | fs::perms::owner_all) {}

bool FileSystem::hasFolders(const fs::path& path) const {
  return isMachines_ && !isObjectUrl(path.native());
}

void FileSystem::restrictAccess(const fs::path& path) const {
  const fs::perms denied = fs::perms::all & ~permissions_;
  if (std::error_code ignored; denied != fs::perms::none)
    fs::permissions(path, denied, fs::perm_options::remove, ignored);
}

bool FileSystem::exists(const fs::path& path) const {
  if (isObjectUrl(path.native()))
    return Bucket::holding(path.native())->head(objectNameOf(path.native()).key).has_value();
  return env_->FileExists(path).ok();
}

void FileSystem::createFolder(const fs::path& folder) const {
  if (!hasFolders(folder) || exists(folder)) return;
  createFolder(folder.parent_path());
  require(env_->CreateDirIfMissing(folder), "Creating", folder);
  restrictAccess(folder);
  syncFolder(*env_, folder.parent_path());
}

void FileSystem::move(const fs::path& from, const fs::path& to) const {
  if (isObjectUrl(from.native()))
    return Bucket::holding(from.native())
        ->move(objectNameOf(from.native()).key, objectNameOf(to.native()).key);
  require(env_->RenameFile(from, to), "Renaming", from);
  syncFolder(*env_, to.parent_path());
}

void FileSystem::removeFile(const fs::path& path) const {
  if (isObjectUrl(path.native()))
    return Bucket::holding(path.native())->remove(objectNameOf(path.native()).key);
  if (env_->FileExists(path).IsNotFound()) return;
  require(env_->DeleteFile(path), "Deleting", path);
  syncFolder(*env_, path.parent_path());
}

bool FileSystem::removeIfEmpty(const fs::path& folder) const {
  return !hasFolders(folder) || env_->DeleteDir(folder).ok();
}

}  // namespace bennu
