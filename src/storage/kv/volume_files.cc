#include "storage/kv/volume_files.h"

#include <algorithm>
#include <utility>

#include "base/common/error.h"
#include "storage/kv/status.h"

namespace bennu {
namespace {

using rocksdb::IOStatus;

// RocksDB resumes by itself after a retryable error, as it must when the store is back.
IOStatus statusOfWork(absl::FunctionRef<void()> work) try {
  work();
  return {};
} catch (const SQLException& error) {
  if (hasCode(error, ErrorCode::Corruption)) return IOStatus::Corruption(error.getReason());
  IOStatus status = IOStatus::IOError(error.getReason());
  status.SetRetryable(hasCode(error, ErrorCode::Io));
  return status;
} catch (const std::exception& error) {
  return IOStatus::IOError(error.what());
}

// Returns the name that the file has in the journal, or an empty one if it stays in memory.
std::string journalNameOf(const std::string& path) {
  const std::string name =
      std::filesystem::path(path).lexically_normal().lexically_relative(VolumeFiles::root);
  return name.starts_with("data/OPTIONS-") || name == "data/LOCK" ? "" : name;
}

bool isBlobName(std::string_view name) {
  return name.ends_with(".sst") || !name.starts_with("data/");
}

LogSizes logSizesIn(const FileTree& files) {
  constexpr std::string_view folder = "data/";
  LogSizes sizes;
  for (const auto& [name, file] : files) {
    if (!file.blob && isLogOrManifest(name.substr(folder.size())))
      sizes[name.substr(folder.size())] = file.size();
  }
  return sizes;
}

// The base of the files that are written. They buffer nothing that a flush or a close could write.
class GrowingFile : public rocksdb::FSWritableFile {
 public:
  using FSWritableFile::Append;

  IOStatus Append(const rocksdb::Slice& bytes, const rocksdb::IOOptions& /*options*/,
                  rocksdb::IODebugContext* /*context*/) final {
    return statusOfWork([&] {
      append(bytes.ToStringView());
      size_ += bytes.size();
    });
  }
  IOStatus Sync(const rocksdb::IOOptions& /*options*/, rocksdb::IODebugContext* /*context*/) final {
    return statusOfWork([&] { sync(); });
  }
  IOStatus Flush(const rocksdb::IOOptions& /*options*/,
                 rocksdb::IODebugContext* /*context*/) final {
    return {};
  }
  IOStatus Close(const rocksdb::IOOptions& /*options*/,
                 rocksdb::IODebugContext* /*context*/) final {
    return {};
  }
  std::uint64_t GetFileSize(const rocksdb::IOOptions& /*options*/,
                            rocksdb::IODebugContext* /*context*/) final {
    return size_;
  }

 private:
  virtual void append(std::string_view bytes) = 0;
  virtual void sync() = 0;

  std::atomic<std::uint64_t> size_ = 0;
};

class NewLog final : public GrowingFile {
 public:
  NewLog(JournalWriter& journal, std::string name) : journal_(journal), name_(std::move(name)) {
    journal_.apply({Edit::Kind::CreateLog, name_});
  }

  [[nodiscard]] bool IsSyncThreadSafe() const override { return true; }

 private:
  void append(std::string_view bytes) override {
    journal_.apply({Edit::Kind::Append, name_, bytes});
  }
  void sync() override { journal_.syncLocally(); }

  JournalWriter& journal_;
  std::string name_;
};

class NewBlob final : public GrowingFile {
 public:
  NewBlob(JournalWriter& journal, BlobStore& blobs, std::string name)
      : journal_(journal),
        name_(std::move(name)),
        upload_(journal),
        writer_(blobs, upload_.position()) {}

 private:
  enum class State : std::uint8_t { Growing, Stored, Failed };

  void append(std::string_view bytes) override {
    beginStep();
    writer_.append(bytes);
    state_ = State::Growing;
  }

  void sync() override {
    if (state_ == State::Stored) return;
    beginStep();
    journal_.apply({.kind = Edit::Kind::AddBlob, .name = name_, .blob = writer_.finish()});
    state_ = State::Stored;
  }

  // A step that throws leaves the blob without one of its parts.
  void beginStep() {
    if (std::exchange(state_, State::Failed) != State::Growing)
      fail(ErrorCode::Io, "{} can take no more bytes.", name_);
  }

  JournalWriter& journal_;
  std::string name_;
  JournalWriter::Upload upload_;
  BlobStore::Writer writer_;
  State state_ = State::Growing;
};

}  // namespace

// It looks its file up at each read, because a reader's logs grow when it catches up.
class VolumeFiles::SequentialFile final : public rocksdb::FSSequentialFile {
 public:
  SequentialFile(VolumeFiles& files, std::string name) : files_(files), name_(std::move(name)) {}

  IOStatus Read(std::size_t size, const rocksdb::IOOptions& /*options*/, rocksdb::Slice* result,
                char* scratch, rocksdb::IODebugContext* /*context*/) override {
    IOStatus status =
        files_.read(files_.find(name_).value_or(JournalFile()), offset_, {scratch, size}, *result);
    offset_ += result->size();
    return status;
  }

  IOStatus Skip(std::uint64_t size) override {
    offset_ += size;
    return {};
  }

 private:
  VolumeFiles& files_;
  std::string name_;
  std::uint64_t offset_ = 0;
};

class VolumeFiles::RandomAccessFile final : public rocksdb::FSRandomAccessFile {
 public:
  RandomAccessFile(VolumeFiles& files, JournalFile file) : files_(files), file_(std::move(file)) {}

  IOStatus Read(std::uint64_t offset, std::size_t size, const rocksdb::IOOptions& /*options*/,
                rocksdb::Slice* result, char* scratch,
                rocksdb::IODebugContext* /*context*/) const override {
    return files_.read(file_, offset, {scratch, size}, *result);
  }

  IOStatus GetFileSize(std::uint64_t* size) override {
    *size = file_.size();
    return {};
  }

 private:
  VolumeFiles& files_;
  JournalFile file_;
};

VolumeFiles::VolumeFiles(Volume& volume)
    : FileSystemWrapper(std::unique_ptr<rocksdb::Env>(rocksdb::NewMemEnv(rocksdb::Env::Default()))
                            ->GetFileSystem()),
      volume_(volume),
      moment_(volume.writer() ? nullptr : volume.latest()) {}

void VolumeFiles::inspect(absl::FunctionRef<void(const FileTree&)> inspector) const {
  moment_ ? inspector(moment_->files) : writer().inspect(inspector);
}

std::optional<JournalFile> VolumeFiles::find(std::string_view name) const {
  std::optional<JournalFile> file;
  inspect([&](const FileTree& files) {
    if (const auto found = files.find(name); found != files.end()) file = found->second;
  });
  return file;
}

bool VolumeFiles::isNamed(const Blob& blob) const {
  bool isFound = false;
  inspect([&](const FileTree& files) {
    isFound = std::ranges::any_of(files, [&](const auto& each) {
      return each.second.blob && each.second.blob->id == blob.id;
    });
  });
  return isFound;
}

JournalWriter& VolumeFiles::writer() const {
  if (!volume_.writer())
    fail(ErrorCode::ReadOnlyConnection, "A reader cannot change {}.", volume_.options().url);
  return *volume_.writer();
}

LogSizes VolumeFiles::shownSizes() const { return logSizesIn(moment_->files); }

LogSizes VolumeFiles::latestSizes() const { return logSizesIn(volume_.latest()->files); }

IOStatus VolumeFiles::read(const JournalFile& file, std::uint64_t offset, std::span<char> out,
                           rocksdb::Slice& result) {
  result = {};
  out = out.first(std::min<std::uint64_t>(out.size(), file.size() - std::min(offset, file.size())));
  IOStatus status = statusOfWork([&] {
    if (file.blob) return volume_.blobs().read(*file.blob, offset, out);
    const absl::Cord part = file.bytes.Subcord(offset, out.size());
    char* next = out.data();
    for (const std::string_view chunk : part.Chunks()) next = std::ranges::copy(chunk, next).out;
  });
  if (status.ok()) result = {out.data(), out.size()};
  if (status.IsCorruption()) {
    const std::scoped_lock lock(damageMutex_);
    if (!damage_) damage_ = makeError(ErrorCode::Corruption, status.getState());
  }
  return status;
}

void VolumeFiles::requireNoDamage() const {
  const std::scoped_lock lock(damageMutex_);
  if (damage_) throw SQLException(*damage_);
}

void VolumeFiles::verifyBlobs(const Cancellation& cancellation) const {
  std::vector<Blob> blobs;
  inspect([&](const FileTree& files) {
    for (const auto& [name, file] : files) {
      if (file.blob) blobs.push_back(*file.blob);
    }
  });
  for (const Blob& blob : blobs) {
    cancellation.check();
    try {
      volume_.blobs().verify(blob);
    } catch (const SQLException&) {
      if (isNamed(blob)) throw;
    }
  }
}

void VolumeFiles::clearFolder(const std::string& folder) {
  std::vector<std::string> names;
  check(GetChildren(folder, {}, &names, nullptr), "Opening the database");
  for (const std::string& name : names)
    check(DeleteFile(std::filesystem::path(folder) / name, {}, nullptr), "Opening the database");
}

IOStatus VolumeFiles::NewSequentialFile(const std::string& path,
                                        const rocksdb::FileOptions& options,
                                        std::unique_ptr<rocksdb::FSSequentialFile>* file,
                                        rocksdb::IODebugContext* context) {
  const std::string name = journalNameOf(path);
  if (name.empty()) return target()->NewSequentialFile(path, options, file, context);
  if (!find(name)) return IOStatus::PathNotFound(path);
  *file = std::make_unique<SequentialFile>(*this, name);
  return {};
}

IOStatus VolumeFiles::NewRandomAccessFile(const std::string& path,
                                          const rocksdb::FileOptions& /*options*/,
                                          std::unique_ptr<rocksdb::FSRandomAccessFile>* file,
                                          rocksdb::IODebugContext* /*context*/) {
  std::optional<JournalFile> found = find(journalNameOf(path));
  if (!found) return IOStatus::PathNotFound(path);
  *file = std::make_unique<RandomAccessFile>(*this, std::move(*found));
  return {};
}

IOStatus VolumeFiles::NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                                      std::unique_ptr<rocksdb::FSWritableFile>* file,
                                      rocksdb::IODebugContext* context) {
  const std::string name = journalNameOf(path);
  if (name.empty()) return target()->NewWritableFile(path, options, file, context);
  return statusOfWork([&] {
    if (isBlobName(name)) {
      *file = std::make_unique<NewBlob>(writer(), volume_.blobs(), name);
    } else {
      *file = std::make_unique<NewLog>(writer(), name);
    }
  });
}

// Every file that has a name is whole, and needs only its edits to be synced.
IOStatus VolumeFiles::SyncFile(const std::string& /*path*/,
                               const rocksdb::FileOptions& /*fileOptions*/,
                               const rocksdb::IOOptions& /*options*/, bool /*usesFsync*/,
                               rocksdb::IODebugContext* /*context*/) {
  return statusOfWork([&] { writer().syncLocally(); });
}

IOStatus VolumeFiles::ReopenWritableFile(const std::string& path,
                                         const rocksdb::FileOptions& /*options*/,
                                         std::unique_ptr<rocksdb::FSWritableFile>* /*file*/,
                                         rocksdb::IODebugContext* /*context*/) {
  return IOStatus::NotSupported(path);
}

IOStatus VolumeFiles::FileExists(const std::string& path, const rocksdb::IOOptions& options,
                                 rocksdb::IODebugContext* context) {
  return find(journalNameOf(path)) ? IOStatus() : target()->FileExists(path, options, context);
}

IOStatus VolumeFiles::GetFileSize(const std::string& path, const rocksdb::IOOptions& options,
                                  std::uint64_t* size, rocksdb::IODebugContext* context) {
  const std::optional<JournalFile> file = find(journalNameOf(path));
  if (!file) return target()->GetFileSize(path, options, size, context);
  *size = file->size();
  return {};
}

IOStatus VolumeFiles::GetChildren(const std::string& folder, const rocksdb::IOOptions& options,
                                  std::vector<std::string>* names,
                                  rocksdb::IODebugContext* context) {
  names->clear();
  target()->GetChildren(folder, options, names, context).PermitUncheckedError();
  const std::string prefix = std::filesystem::path(journalNameOf(folder)) / "";
  inspect([&](const FileTree& files) {
    for (auto file = files.lower_bound(prefix);
         file != files.end() && file->first.starts_with(prefix); ++file)
      names->push_back(file->first.substr(prefix.size()));
  });
  return {};
}

IOStatus VolumeFiles::GetChildrenFileAttributes(const std::string& folder,
                                                const rocksdb::IOOptions& options,
                                                std::vector<rocksdb::FileAttributes>* files,
                                                rocksdb::IODebugContext* context) {
  // NOLINTNEXTLINE(bugprone-parent-virtual-call): the wrapper would ask only the files in memory.
  return rocksdb::FileSystem::GetChildrenFileAttributes(folder, options, files, context);
}

IOStatus VolumeFiles::DeleteFile(const std::string& path, const rocksdb::IOOptions& options,
                                 rocksdb::IODebugContext* context) {
  const std::string name = journalNameOf(path);
  const std::optional<JournalFile> file = find(name);
  if (!file) return target()->DeleteFile(path, options, context);
  return statusOfWork([&] {
    writer().apply({Edit::Kind::Delete, name});
    if (file->blob && !isNamed(*file->blob)) volume_.blobs().forget(*file->blob);
  });
}

IOStatus VolumeFiles::RenameFile(const std::string& from, const std::string& to,
                                 const rocksdb::IOOptions& options,
                                 rocksdb::IODebugContext* context) {
  const std::string name = journalNameOf(from);
  if (!find(name)) return target()->RenameFile(from, to, options, context);
  return statusOfWork([&] { writer().apply({Edit::Kind::Rename, name, journalNameOf(to)}); });
}

IOStatus VolumeFiles::LinkFile(const std::string& from, const std::string& to,
                               const rocksdb::IOOptions& /*options*/,
                               rocksdb::IODebugContext* /*context*/) {
  const std::optional<JournalFile> file = find(journalNameOf(from));
  if (!file || !file->blob) return IOStatus::PathNotFound(from);
  return statusOfWork([&] {
    writer().apply({.kind = Edit::Kind::AddBlob, .name = journalNameOf(to), .blob = *file->blob});
  });
}

}  // namespace bennu
