#pragma once

#include <memory>
#include <optional>
#include <string>

#include "storage/bucket/local_file.h"

namespace bennu {

// The file in a writer's local folder that has the edits which may not be in the bucket yet. It
// also says whose claim they were made under, which is what lets that folder resume after a crash.
// This class is not thread-safe.
class PendingLog {
 public:
  struct Contents {
    std::uint64_t holder = 0;
    std::uint64_t editsBefore = 0;  // The number of the journal's edits that precede these.
    std::string edits;
  };

  // Reads the edits up to the first that is torn. Returns nothing if there is no sound file.
  [[nodiscard]] static std::optional<Contents> read(const std::filesystem::path& folder);

  // Replaces the folder's file, atomically and durably.
  PendingLog(std::filesystem::path folder, const Contents& contents);

  // Adds whole edits, or throws and adds nothing.
  void append(std::string_view edits);
  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Returns the file, which may be synced while other threads append.
  [[nodiscard]] std::shared_ptr<const LocalFile> file() const { return file_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
  std::shared_ptr<const LocalFile> file_;
  std::uint64_t size_ = 0;
  std::uint64_t checksum_ = 0;  // That of the last record, which seeds the next.
  std::string record_;
};

}  // namespace bennu
