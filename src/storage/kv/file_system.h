// Reads and writes ordinary files through rocksdb::Env, the layer that RocksDB uses for its own
// files. A failure throws Io, with a message that names the file.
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
  std::uint64_t size_ = 0;
};

// A new file that is written sequentially under a temporary name.
class OutputFile {
 public:
  OutputFile(const FileSystem& system, std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void append(std::string_view bytes);
  // Closes the file, and makes it durable under the name `target`, which must be in the same
  // folder.
  void finishAs(const std::filesystem::path& target);

 private:
  rocksdb::Env& env_;
  std::filesystem::path path_;
  std::unique_ptr<rocksdb::WritableFile> file_;
};

// The file system that holds a database's files, which is either the machine's or one in memory.
class FileSystem {
 public:
  // Uses the machine's file system. New folders and files deny others what `permissions` denies
  // them.
  explicit FileSystem(std::filesystem::perms permissions = std::filesystem::perms::all);
  // Uses the file system of an in-memory database.
  explicit FileSystem(rocksdb::Env& memory) : env_(&memory), isInMemory_(true) {}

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
  rocksdb::Env* env_;
  bool isInMemory_ = false;
  std::filesystem::perms permissions_ = std::filesystem::perms::all;
};

}  // namespace bennu
