#include "base/common/progress.h"

#include <algorithm>
#include <array>

namespace bennu {
namespace {

constexpr std::chrono::milliseconds betweenReports(100);

}  // namespace

void ProgressMeter::startListening() {
  adoptThread();
  nextReport_ = std::chrono::steady_clock::now() + betweenReports;
}

Progress ProgressMeter::current() const {
  constexpr auto names = std::to_array<std::string_view>(
      {"scanning", "loading", "storing", "indexing", "sealing", "moving", "copying"});
  Progress progress{names.at(static_cast<std::size_t>(phase_.load()))};
  if (const std::uint64_t total = total_; total > 0)
    progress.fraction = std::min(static_cast<double>(done_) / static_cast<double>(total), 1.0);
  return progress;
}

void ProgressMeter::report() {
  if (std::this_thread::get_id() != thread_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < nextReport_) return;
  nextReport_ = now + betweenReports;
  listener_(current());
}

}  // namespace bennu
