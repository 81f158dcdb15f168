#include "device_tracks/paced_writer.h"

#include <algorithm>
#include <thread>

#include "harness/timing.h"

namespace bench::device_tracks {

PacedWriter::PacedWriter(TrackTable& table, const Fleet& fleet, std::int64_t& next) {
  record_ = std::async(std::launch::async, [&] {
    constexpr std::int64_t rowsInCommit = 100;
    constexpr std::chrono::milliseconds interval(20);
    const std::int64_t first = next;
    const Stopwatch whole;
    Record record;
    for (auto due = std::chrono::steady_clock::now() + interval; !isStopping_; due += interval) {
      const std::vector<Position> positions = fleet.positions(next, rowsInCommit);
      const Stopwatch one;
      table.commit(positions);
      record.longestCommit = std::max(record.longestCommit, one.seconds());
      next += rowsInCommit;
      std::this_thread::sleep_until(due);
    }
    record.rowsPerSecond = static_cast<double>(next - first) / whole.seconds();
    return record;
  });
}

PacedWriter::Record PacedWriter::stop() {
  isStopping_ = true;
  return record_.get();
}

}  // namespace bench::device_tracks
