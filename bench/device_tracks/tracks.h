// Working copies of the loaded table in both engines, which one benchmark after another changes.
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
  // Bennu's, and then SQLite's. They are loaded and copied when they are first asked for.
  std::span<Engine> engines();

  // Calls `build` for each engine, to add the next index.
  void addIndex(const std::function<void(Engine&)>& build);
  void requireIndexes(int count);

  // First gives each engine the positions that a writer has added to the other. It warms the
  // caches.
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
