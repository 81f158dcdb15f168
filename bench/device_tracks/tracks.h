// Working copies of the loaded table in both engines. Successive benchmarks change the same copies.
#pragma once

#include <array>
#include <functional>

#include "device_tracks/track_table.h"
#include "harness/data_directory.h"

namespace bench::device_tracks {

struct Engine {
  std::string name;
  Opener open;
  std::filesystem::path directory;
  std::unique_ptr<TrackTable> table;
  std::int64_t nextPosition = 0;
};

class Tracks {
 public:
  Tracks(DataDirectory& data, std::int64_t rows) : data_(data), fleet_(rows) {}

  [[nodiscard]] const Fleet& fleet() const { return fleet_; }
  // Returns Bennu and then SQLite. Their tables are loaded and copied on first use.
  std::span<Engine> engines();

  // Calls `build` for each engine, to add the next index.
  void addIndex(const std::function<void(Engine&)>& build);
  void requireIndexes(int count);

  // Throws unless both engines have the same totals. Each engine first receives the positions that
  // a writer has added only to the other. The check also warms the caches.
  void requireSameTotals(bool throughIndex);

 private:
  void load(TrackTable& table) const;

  DataDirectory& data_;
  Fleet fleet_;
  std::unique_ptr<ScratchDirectory> scratch_;
  std::array<Engine, 2> engines_{{{"bennu", openBennu}, {"sqlite", openSqlite}}};
  int indexes_ = 0;
};

}  // namespace bench::device_tracks
