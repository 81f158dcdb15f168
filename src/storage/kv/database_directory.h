#pragma once

#include <filesystem>

namespace bennu {

// A directory that is known to hold a Bennu database of a format that this version reads. While it
// is open for writing, no other process can open it so.
class DatabaseDirectory {
 public:
  static constexpr int formatVersion = 1;

  // For writing, a missing or empty directory becomes a new database. Any that cannot be used is
  // refused with 103 and its reason, before anything in it is changed.
  DatabaseDirectory(std::filesystem::path path, bool isReadOnly);
  DatabaseDirectory(const DatabaseDirectory&) = delete;
  DatabaseDirectory& operator=(const DatabaseDirectory&) = delete;
  ~DatabaseDirectory() = default;

  [[nodiscard]] std::filesystem::path dataPath() const { return path_ / "data"; }

  // Whether the database has yet to be made. A creation that was cut short leaves it so.
  [[nodiscard]] bool isNew() const { return isNew_; }
  // Records, durably, that it has been made.
  void markCreated();

 private:
  class File {
   public:
    File(const std::filesystem::path& path, int flags);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    [[nodiscard]] int descriptor() const { return descriptor_; }

   private:
    int descriptor_;
  };

  [[nodiscard]] std::filesystem::path findFormatFile(bool isReadOnly) const;
  void lock() const;
  void checkFormat(bool isReadOnly);

  std::filesystem::path path_;
  File format_;
  bool isNew_ = false;
};

}  // namespace bennu
