#include "storage/log_audit.h"

#include <absl/crc/crc32c.h>

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <string>

#include "common/bytes.h"
#include "common/error.h"
#include "storage/file_system.h"

namespace bennu {
namespace {

// A record is a masked CRC of its type and payload, 2 bytes of length, 1 of type, and the payload.
// None crosses the end of a block, so RocksDB itself finds a wrong length in any block but the
// last.
constexpr std::size_t blockBytes = 32'768;
constexpr std::size_t typeOffset = 6;
constexpr std::size_t headerBytes = 7;

absl::crc32c_t storedCrc(std::string_view record) {
  constexpr std::uint32_t maskDelta = 0xA282EAD8;
  constexpr int maskRotation = 15;
  return absl::crc32c_t(
      std::rotl(takeLittleEndian<std::uint32_t>(record) - maskDelta, maskRotation));
}

std::size_t storedSize(std::string_view record) {
  record.remove_prefix(sizeof(std::uint32_t));
  return headerBytes + takeLittleEndian<std::uint16_t>(record);
}

bool startsWithRecord(std::string_view bytes) {
  return bytes.size() >= headerBytes && storedSize(bytes) <= bytes.size() &&
         absl::ComputeCrc32c(bytes.substr(typeOffset, storedSize(bytes) - typeOffset)) ==
             storedCrc(bytes);
}

// Whether it would be a whole record if it were shorter.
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

// Where the zeros at its end start.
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

void auditEnd(const std::filesystem::path& path, bool mayBeTorn) {
  constexpr std::size_t sectorBytes = 512;
  const InputFile file(FileSystem(), path);
  const std::uint64_t dataEnd = endOfData(file);
  if (dataEnd == 0) return;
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
  if (!mayBeTorn || writtenEnd >= file.size()) return;
  std::error_code error;
  std::filesystem::resize_file(path, writtenEnd, error);
  if (error) fail(ErrorCode::Io, "Writing {} failed: {}", path.string(), error.message());
}

// RocksDB reads for ever a record that claims to be of a recycled log, and we recycle none.
void auditTypes(const std::filesystem::path& path) {
  constexpr auto recycledTypes = std::to_array<unsigned char>({5, 6, 7, 8, 11, 131});
  const InputFile file(FileSystem(), path);
  std::string block;
  for (std::uint64_t start = 0; start < file.size(); start += blockBytes) {
    block.resize(std::min<std::uint64_t>(file.size() - start, blockBytes));
    file.read(start, block);
    std::string_view rest = block;
    while (startsWithRecord(rest)) rest.remove_prefix(storedSize(rest));
    if (rest.size() >= headerBytes &&
        std::ranges::count(recycledTypes, static_cast<unsigned char>(rest[typeOffset])) > 0)
      fail(ErrorCode::Corruption, "{} is damaged at byte {}.", path.string(),
           start + block.size() - rest.size());
  }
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

void auditLogs(const std::filesystem::path& folder) {
  bool isNewest = true;
  const std::vector logs = listLogs(folder);
  for (const std::filesystem::path& log : std::views::reverse(logs)) {
    auditTypes(log);
    auditEnd(log, isNewest);
    isNewest &= InputFile(FileSystem(), log).size() == 0;
  }
  for (const std::filesystem::path& manifest :
       filesNamed(folder, [](const std::string& name) { return name.starts_with("MANIFEST-"); })) {
    auditTypes(manifest);
    auditEnd(manifest, /*mayBeTorn=*/true);
  }
}

}  // namespace bennu
