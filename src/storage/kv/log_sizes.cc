#include "storage/kv/log_sizes.h"

#include <algorithm>
#include <ranges>

#include "storage/kv/log_check.h"

namespace bennu {
namespace {

constexpr std::string_view manifestPrefix = "MANIFEST-";

// A file that has just been deleted is left out.
void addSize(const std::filesystem::path& path, LogSizes& sizes) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  if (!error) sizes[path.filename()] = size;
}

LogSizes measureManifests(const std::filesystem::path& folder) {
  LogSizes sizes;
  for (const std::filesystem::path& manifest : listManifests(folder)) addSize(manifest, sizes);
  return sizes;
}

}  // namespace

bool isLogOrManifest(std::string_view name) {
  return name.ends_with(".log") || name.starts_with(manifestPrefix);
}

// The names of logs start with digits, and so come first.
bool haveSameManifests(const LogSizes& one, const LogSizes& other) {
  return std::equal(one.lower_bound(manifestPrefix), one.end(), other.lower_bound(manifestPrefix),
                    other.end());
}

// The newest log is measured first, because once a log has a record, the older ones are complete.
LogSizes measureLogs(const std::filesystem::path& folder) {
  while (true) {
    LogSizes sizes = measureManifests(folder);
    const std::vector logs = listLogs(folder);
    for (const std::filesystem::path& log : std::views::reverse(logs)) addSize(log, sizes);
    if (haveSameManifests(sizes, measureManifests(folder))) return sizes;
  }
}

}  // namespace bennu
