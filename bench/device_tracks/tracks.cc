#include "device_tracks/tracks.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/timing.h"

namespace bench::device_tracks {

using std::filesystem::path;

std::span<Engine> Tracks::engines() {
  if (scratch_) return engines_;
  scratch_.reset(new ScratchDirectory(data_.scratch()));  // NOLINT(modernize-make-unique)
  for (Engine& engine : engines_) {
    const path loaded = data_.stored(fmt::format("device-tracks-{}/{}", fleet_.rows(), engine.name),
                                     [&](const path& directory) { load(*engine.open(directory)); });
    engine.directory = copyDatabase(loaded, scratch_->path() / engine.name);
    engine.table = engine.open(engine.directory);
    engine.nextPosition = fleet_.rows();
  }
  requireSameTotals(false);
  return engines_;
}

// Loads the rows in key order. The load is not measured, and this order saves SQLite many minutes.
void Tracks::load(TrackTable& table) const {
  std::vector<Position> positions = fleet_.positions(0, fleet_.rows());
  std::ranges::sort(positions, {}, &Position::id);
  table.create();
  table.upsert(positions);
  table.finishLoading();
  settle();
}

void Tracks::addIndex(const std::function<void(Engine&)>& build) {
  for (Engine& engine : engines()) {
    settle();
    build(engine);
  }
  ++indexes_;
}

void Tracks::requireIndexes(int count) {
  while (indexes_ < count) addIndex([&](Engine& engine) { engine.table->addIndex(indexes_ + 1); });
}

void Tracks::requireSameTotals(bool throughIndex) {
  const std::int64_t end = std::max(engines_[0].nextPosition, engines_[1].nextPosition);
  for (Engine& engine : engines_) {
    engine.table->upsert(fleet_.positions(engine.nextPosition, end - engine.nextPosition));
    engine.nextPosition = end;
  }
  requireSameAnswer("bennu", engines_[0].table->totals(throughIndex), "sqlite",
                    engines_[1].table->totals(throughIndex));
}

}  // namespace bench::device_tracks
