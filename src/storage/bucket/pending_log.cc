#include "storage/bucket/pending_log.h"

#include <fcntl.h>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "storage/bucket/local_folder.h"

namespace bennu {
namespace {

constexpr std::string_view pendingName = "pending";
constexpr std::size_t recordHeaderBytes = 2 * sizeof(std::uint64_t);

// Returns nothing if `input` does not start with a sound record.
std::optional<std::string_view> takeRecord(std::string_view& input, std::uint64_t& checksum) {
  if (input.size() < recordHeaderBytes) return std::nullopt;
  const auto size = takeLittleEndian<std::uint64_t>(input);
  const auto stored = takeLittleEndian<std::uint64_t>(input);
  if (size > input.size() || hashBytes(input.substr(0, size), checksum) != stored)
    return std::nullopt;
  checksum = stored;
  return takeBytes(input, size);
}

}  // namespace

std::optional<PendingLog::Contents> PendingLog::read(const std::filesystem::path& folder) {
  if (std::error_code ignored; !std::filesystem::exists(folder / pendingName, ignored))
    return std::nullopt;
  const LocalFile file(folder / pendingName, O_RDONLY);
  std::string bytes(file.size(), '\0');
  if (!file.tryRead(0, bytes)) return std::nullopt;
  std::string_view input = bytes;
  std::uint64_t checksum = 0;
  std::optional<std::string_view> record = takeRecord(input, checksum);
  if (!record) return std::nullopt;
  Contents contents{takeVarint(*record), takeVarint(*record)};
  for (; record; record = takeRecord(input, checksum)) contents.edits += *record;
  return contents;
}

PendingLog::PendingLog(std::filesystem::path folder, const Contents& contents)
    : folder_(std::move(folder)) {
  createPrivateFolder(folder_);
  const std::filesystem::path unfinished = folder_ / "pending.new";
  file_ = std::make_shared<const LocalFile>(unfinished, O_WRONLY | O_CREAT | O_TRUNC);
  std::string first;
  appendVarint(first, contents.holder);
  appendVarint(first, contents.editsBefore);
  append(first + contents.edits);
  file_->sync();

  // Nothing may fail after the rename, or the caller would go on with a file that has no name.
  const LocalFile directory(folder_, O_RDONLY | O_DIRECTORY);
  LocalFile(folder_.parent_path(), O_RDONLY | O_DIRECTORY).sync();
  std::error_code error;
  std::filesystem::rename(unfinished, folder_ / pendingName, error);
  if (error) fail(ErrorCode::Io, "Renaming {} failed: {}.", unfinished.string(), error.message());
  try {
    directory.sync();
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch): the next sync reports the fault.
  }
}

void PendingLog::append(std::string_view edits) {
  const std::uint64_t checksum = hashBytes(edits, checksum_);
  record_.clear();
  appendLittleEndian<std::uint64_t>(record_, edits.size());
  appendLittleEndian(record_, checksum);
  record_ += edits;
  file_->write(size_, record_);
  size_ += record_.size();
  checksum_ = checksum;
}

}  // namespace bennu
