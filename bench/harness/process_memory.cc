#include "harness/process_memory.h"

#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bench {
namespace {

std::int64_t readStatus(std::string_view label) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(label)) return std::stoll(line.substr(label.size())) * 1024;
  }
  throw std::runtime_error("Cannot read /proc/self/status.");
}

}  // namespace

std::int64_t residentBytes() { return readStatus("VmRSS:"); }

std::int64_t peakResidentBytes() { return readStatus("VmHWM:"); }

}  // namespace bench
