#include "storage/kv/log_check.h"

#include <absl/crc/crc32c.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <ranges>
#include <string>

#include "base/common/bytes.h"
#include "base/common/error.h"
#include "storage/kv/file_system.h"
#include "storage/kv/log_format.h"

namespace bennu {
namespace {

using log_format::blockBytes;
using log_format::headerBytes;
using log_format::typeOffset;

absl::crc32c_t storedCrc(std::string_view record) {
  constexpr std::uint32_t maskDelta = 0xA282EAD8;
  constexpr int maskRotation = 15;
  return absl::crc32c_t(
      std::rotl(takeLittleEndian<std::uint32_t>(record) - maskDelta, maskRotation));
}

std::size_t storedSize(std::string_view record) {
  record.remove_prefix(log_format::lengthOffset);
  return headerBytes + takeLittleEndian<std::uint16_t>(record);
}

bool startsWithRecord(std::string_view bytes) {
  return bytes.size() >= headerBytes && storedSize(bytes) <= bytes.size() &&
         absl::ComputeCrc32c(bytes.substr(typeOffset, storedSize(bytes) - typeOffset)) ==
             storedCrc(bytes);
}

// Returns whether `bytes` would start with a valid record if its length field were smaller.
bool hasWrongLength(std::string_view bytes) {
  absl::crc32c_t crc{0};
  for (std::size_t end = headerBytes; end <= bytes.size(); ++end) {
    crc = absl::ExtendCrc32c(crc, bytes.substr(end - 1, 1));
    const std::string_view rest = bytes.substr(end);
    if (crc == storedCrc(bytes) && (rest.size() < headerBytes || startsWithRecord(rest)))
      return true;
  }
  return false;
}

// Returns the offset at which the file's trailing zero bytes start.
std::uint64_t endOfData(const InputFile& file) {
  std::string block;
  for (std::uint64_t end = file.size(); end > 0; end -= block.size()) {
    block.resize(std::min<std::uint64_t>(end, blockBytes));
    file.read(end - block.size(), block);
    if (const std::size_t last = block.find_last_not_of('\0'); last != std::string::npos)
      return end - block.size() + last + 1;
  }
  return 0;
}

// Throws Corruption if a record in the file's last block has a damaged length. RocksDB itself
// detects that in every other block. If the file ends in whole sectors of zeros, returns the offset
// at which they start.
std::optional<std::uint64_t> checkEnd(const std::filesystem::path& path) {
  constexpr std::size_t sectorBytes = 512;
  const InputFile file(FileSystem(), path);
  const std::uint64_t dataEnd = endOfData(file);
  if (dataEnd == 0) return std::nullopt;
  const std::uint64_t start = (dataEnd - 1) / blockBytes * blockBytes;
  std::string block(std::min<std::uint64_t>(file.size() - start, blockBytes), '\0');
  file.read(start, block);
  std::string_view rest = block;
  while (startsWithRecord(rest)) rest.remove_prefix(storedSize(rest));
  const std::uint64_t soundEnd = start + block.size() - rest.size();
  if (rest.size() >= headerBytes && hasWrongLength(rest))
    fail(ErrorCode::Corruption, "{} is damaged at byte {}.", path.string(), soundEnd);

  const std::uint64_t writtenEnd =
      std::max(soundEnd, (dataEnd + sectorBytes - 1) / sectorBytes * sectorBytes);
  if (writtenEnd >= file.size()) return std::nullopt;
  return writtenEnd;
}

template <typename Test>
std::vector<std::filesystem::path> filesNamed(const std::filesystem::path& folder,
                                              const Test& isWanted) {
  std::vector<std::filesystem::path> paths;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (isWanted(entry.path().filename().string())) paths.push_back(entry.path());
  }
  if (error) fail(ErrorCode::CannotOpen, "Cannot open {}: {}.", folder.string(), error.message());
  std::ranges::sort(paths, {}, [](const std::filesystem::path& path) {
    return std::pair(path.native().size(), path);
  });
  return paths;
}

}  // namespace

std::vector<std::filesystem::path> listLogs(const std::filesystem::path& folder) {
  std::vector logs =
      filesNamed(folder, [](const std::string& name) { return name.ends_with(".log"); });
  if (logs.empty())
    fail(ErrorCode::Corruption,
         "{} has lost its .log file, which holds the latest commits. Salvage=true opens it without "
         "them.",
         folder.string());
  return logs;
}

std::vector<std::filesystem::path> listManifests(const std::filesystem::path& folder) {
  return filesNamed(folder, [](const std::string& name) { return name.starts_with("MANIFEST-"); });
}

void ZeroedEnd::cutOff() const {
  std::error_code error;
  std::filesystem::resize_file(file, start, error);
  if (error) fail(ErrorCode::Io, "Writing {} failed: {}", file.string(), error.message());
}

std::vector<ZeroedEnd> checkLogs(const std::filesystem::path& folder) {
  std::vector<ZeroedEnd> ends;
  const auto checkFile = [&](const std::filesystem::path& path, bool mayBeTorn) {
    const std::optional<std::uint64_t> zeros = checkEnd(path);
    if (zeros && mayBeTorn) ends.push_back({path, *zeros});
  };
  bool isNewest = true;
  const std::vector logs = listLogs(folder);
  for (const std::filesystem::path& log : std::views::reverse(logs)) {
    checkFile(log, /*mayBeTorn=*/isNewest);
    isNewest &= InputFile(FileSystem(), log).size() == 0;
  }
  for (const std::filesystem::path& manifest : listManifests(folder))
    checkFile(manifest, /*mayBeTorn=*/true);
  return ends;
}

}  // namespace bennu
