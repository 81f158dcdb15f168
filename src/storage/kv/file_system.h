// Plain files, through the same layer that RocksDB's own go through. A failure is error 101, and
// names the file.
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

// Thread-safe. A file that is not there, or ends too early, is error 9004.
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

class OutputFile {
 public:
  OutputFile(const FileSystem& system, std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void append(std::string_view bytes);
  // Closes it, and makes it durable under the name `target`, which is in the same folder.
  void finishAs(const std::filesystem::path& target);

 private:
  rocksdb::Env& env_;
  std::filesystem::path path_;
  std::unique_ptr<rocksdb::WritableFile> file_;
};

class FileSystem {
 public:
  // The machine's.
  FileSystem();
  // That of a database in memory.
  explicit FileSystem(rocksdb::Env& memory) : env_(&memory), isInMemory_(true) {}

  // Durably, with any folders above it that are missing.
  void createFolder(const std::filesystem::path& folder) const;
  // Durably. It need not be there.
  void removeFile(const std::filesystem::path& path) const;
  // Durably.
  void move(const std::filesystem::path& from, const std::filesystem::path& to) const;
  // False if it is still there.
  [[nodiscard]] bool removeIfEmpty(const std::filesystem::path& folder) const;

  [[nodiscard]] rocksdb::Env& env() const { return *env_; }

 private:
  rocksdb::Env* env_;
  bool isInMemory_ = false;
};

}  // namespace bennu
