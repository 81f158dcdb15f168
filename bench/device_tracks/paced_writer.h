#pragma once

#include <atomic>
#include <future>

#include "device_tracks/track_table.h"

namespace bench::device_tracks {

// Adds new positions on a thread of its own, at 5,000 rows a second if it can, 100 in a commit.
class PacedWriter {
 public:
  struct Record {
    double rowsPerSecond = 0;
    double longestCommit = 0;  // In seconds.
  };

  // `next` is the number of the first position to add, and is moved past the last.
  PacedWriter(TrackTable& table, const Fleet& fleet, std::int64_t& next);
  PacedWriter(const PacedWriter&) = delete;
  PacedWriter& operator=(const PacedWriter&) = delete;
  ~PacedWriter() { isStopping_ = true; }

  // Throws what a commit threw.
  Record stop();

 private:
  std::atomic<bool> isStopping_ = false;
  std::future<Record> record_;
};

}  // namespace bench::device_tracks
