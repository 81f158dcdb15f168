#pragma once

#include <filesystem>

namespace bennu {

// A directory that has been checked to hold a Bennu database in a format that this version can
// read. While it is open for writing, a lock keeps other processes from opening it for writing.
class DatabaseDirectory {
 public:
  static constexpr int formatVersion = 2;

  // Unless `isReadOnly` is set, a missing or empty directory becomes a new database. If the
  // directory cannot be used, this throws CannotOpen with the reason, before changing anything in
  // it.
  DatabaseDirectory(std::filesystem::path path, bool isReadOnly);
  DatabaseDirectory(const DatabaseDirectory&) = delete;
  DatabaseDirectory& operator=(const DatabaseDirectory&) = delete;
  ~DatabaseDirectory() = default;

  [[nodiscard]] std::filesystem::path dataPath() const { return path_ / "data"; }

  // Returns who may read the database. Only its owner may read a new one.
  [[nodiscard]] std::filesystem::perms permissions() const;
  // Returns whether the database has yet to be created, which includes an interrupted creation.
  [[nodiscard]] bool isNew() const { return isNew_; }
  // Records durably that the database exists and has this version's format. That is the whole
  // migration from format 1, whose data is valid in format 2 as it stands. The number is one byte,
  // so a crash leaves either the old one or the new one.
  void markCurrentFormat();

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
  void makePrivate() const;
  void lock() const;
  void checkFormat(bool isReadOnly);

  std::filesystem::path path_;
  File format_;
  bool isNew_ = false;
  bool isCurrentFormat_ = false;
};

}  // namespace bennu
