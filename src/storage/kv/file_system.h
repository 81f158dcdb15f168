// Reads and writes ordinary files through rocksdb::Env, the layer that RocksDB uses for its own
// files. A path may also be an s3:// URL. A failure throws Io, with a message that names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace rocksdb {
class Env;
class RandomAccessFile;
class WritableFile;
}  // namespace rocksdb

namespace bennu {

class FileSystem;
class ObjectInput;
class ObjectOutput;

// A file that is open for random reads. It is thread-safe. A file that is missing or ends too early
// causes a Corruption error.
class InputFile {
 public:
  InputFile(const FileSystem& system, std::filesystem::path path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  void read(std::uint64_t offset, std::span<char> out) const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<rocksdb::RandomAccessFile> file_;
  std::unique_ptr<ObjectInput> object_;
  std::uint64_t size_ = 0;
};

// A new file that is written sequentially, and gets its name only when it is whole.
class OutputFile {
 public:
  // Until then it has the name `temporary`, which must be in the same folder. An object needs none.
  OutputFile(const FileSystem& system, std::filesystem::path temporary,
             std::filesystem::path target);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void append(std::string_view bytes);
  // Closes the file, and makes it durable under its name.
  void finish();

 private:
  rocksdb::Env& env_;
  std::filesystem::path path_;
  std::filesystem::path target_;
  std::unique_ptr<rocksdb::WritableFile> file_;
  std::unique_ptr<ObjectOutput> object_;
};

// The file system that holds a database's files.
class FileSystem {
 public:
  // Uses the machine's file system. New folders and files deny others what `permissions` denies
  // them.
  explicit FileSystem(std::filesystem::perms permissions = std::filesystem::perms::all);
  // Uses the file system of a database that is in memory or in a bucket.
  explicit FileSystem(rocksdb::Env& own) : env_(&own), isMachines_(false) {}

  [[nodiscard]] bool exists(const std::filesystem::path& path) const;
  // Durably creates the folder, along with any missing parent folders.
  void createFolder(const std::filesystem::path& folder) const;
  // Takes from a file or folder the permissions that new ones lack. Does nothing if this process
  // does not own it.
  void restrictAccess(const std::filesystem::path& path) const;
  // Durably deletes the file. Does nothing if the file does not exist.
  void removeFile(const std::filesystem::path& path) const;
  // Durably renames a file.
  void move(const std::filesystem::path& from, const std::filesystem::path& to) const;
  // Removes the folder if it is empty. Returns false if it could not be removed.
  [[nodiscard]] bool removeIfEmpty(const std::filesystem::path& folder) const;

  [[nodiscard]] rocksdb::Env& env() const { return *env_; }

 private:
  // Elsewhere than on the machine, a folder is only a prefix of its files' names.
  [[nodiscard]] bool hasFolders(const std::filesystem::path& path) const;

  rocksdb::Env* env_;
  bool isMachines_ = true;
  std::filesystem::perms permissions_ = std::filesystem::perms::all;
};

}  // namespace bennu
