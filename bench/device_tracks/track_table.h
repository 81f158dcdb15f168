// A connection to the table of positions, in Bennu or in SQLite. Only one thread may use it at a
// time.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "device_tracks/data.h"
#include "harness/answer.h"

namespace bench::device_tracks {

class TrackTable {
 public:
  static constexpr std::size_t rowsPerCommit = 1000;

  virtual ~TrackTable() = default;

  virtual void create() = 0;
  // Creates index 1, which covers the query for one device's day, or index 2, on the time alone.
  virtual void addIndex(int number) = 0;
  // Does the engine's usual work after a load: UPDATE STATISTICS, or a checkpoint in SQLite.
  virtual void finishLoading() = 0;

  virtual void commit(std::span<const Position> positions) = 0;
  // Reads the positions of one device on one day, and returns the sum of the times and coordinates.
  virtual std::int64_t readDay(const DeviceDay& day) = 0;
  // Reads every entry of the first index if `throughIndex` is set, and otherwise every row.
  virtual Answer totals(bool throughIndex) = 0;

  void upsert(std::span<const Position> positions);
};

using Opener = std::unique_ptr<TrackTable> (*)(const std::filesystem::path& directory);

[[nodiscard]] std::unique_ptr<TrackTable> openBennu(const std::filesystem::path& directory);
[[nodiscard]] std::unique_ptr<TrackTable> openSqlite(const std::filesystem::path& directory);

}  // namespace bench::device_tracks
