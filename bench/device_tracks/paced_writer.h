#pragma once

#include <atomic>
#include <future>

#include "device_tracks/track_table.h"

namespace bench::device_tracks {

// Adds new positions on its own thread, at up to 5,000 rows a second and with 100 rows a commit.
class PacedWriter {
 public:
  struct Record {
    double rowsPerSecond = 0;
    double longestCommit = 0;  // In seconds.
  };

  // `next` is the number of the first position to add. The writer advances it past the last
  // position that it adds.
  PacedWriter(TrackTable& table, const Fleet& fleet, std::int64_t& next);
  PacedWriter(const PacedWriter&) = delete;
  PacedWriter& operator=(const PacedWriter&) = delete;
  ~PacedWriter() { isStopping_ = true; }

  // Stops the writer, and rethrows any exception from its commits.
  Record stop();

 private:
  std::atomic<bool> isStopping_ = false;
  std::future<Record> record_;
};

}  // namespace bench::device_tracks
