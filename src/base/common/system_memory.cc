#include "base/common/system_memory.h"

#include <absl/strings/str_split.h>
#include <sys/resource.h>
#include <unistd.h>
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace bennu {
namespace {

namespace fs = std::filesystem;

// A file that is missing, or that says "max", sets no limit.
std::size_t limitIn(const fs::path& file) {
  std::size_t bytes = 0;
  return std::ifstream(file) >> bytes ? bytes : SIZE_MAX;
}

// In a container, the group's path may not exist below the mount, whose root is then the group
// itself.
std::size_t leastLimitAlong(fs::path folder, const fs::path& group, const char* name) {
  std::size_t least = limitIn(folder / name);
  for (const fs::path& level : group.relative_path())
    least = std::min(least, limitIn((folder /= level) / name));
  return least;
}

// Each line reads "id:controllers:path". Version 2 of control groups lists no controllers.
std::size_t controlGroupLimit() {
  std::size_t least = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    if (fields[1] == "memory")
      least = std::min(
          least, leastLimitAlong("/sys/fs/cgroup/memory", fields[2], "memory.limit_in_bytes"));
    if (!fields[1].empty()) continue;
    for (const char* name : {"memory.max", "memory.high"})
      least = std::min(least, leastLimitAlong("/sys/fs/cgroup", fields[2], name));
  }
  return least;
}

}  // namespace

std::size_t usableMemory() {
  static const std::size_t ofMachine = std::min<std::size_t>(
      ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE), controlGroupLimit());
  rlimit addressSpace{.rlim_cur = RLIM_INFINITY};
  ::getrlimit(RLIMIT_AS, &addressSpace);
  return std::min<std::size_t>(ofMachine, addressSpace.rlim_cur);
}

}  // namespace bennu
