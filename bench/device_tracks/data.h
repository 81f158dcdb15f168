// Generates the positions of devices, each with a random key. A position is a pure function of its
// number.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bench::device_tracks {

struct Position {
  std::int64_t id = 0;
  std::string device;
  std::int64_t time = 0;      // Milliseconds since 1970.
  std::int64_t latitude = 0;  // Millionths of a degree.
  std::int64_t longitude = 0;
  std::int64_t speed = 0;
};

struct DeviceDay {
  std::string device;
  std::int64_t start = 0;
  std::int64_t end = 0;
};

// Every device reports 100 times a day, and the loaded table has 100 days.
class Fleet {
 public:
  explicit Fleet(std::int64_t rows);

  [[nodiscard]] std::int64_t rows() const { return rows_; }
  // Returns `count` positions in time order, starting at number `first`. Positions numbered rows()
  // or higher come after the loaded days.
  [[nodiscard]] std::vector<Position> positions(std::int64_t first, std::int64_t count) const;
  // Picks a device and one of the loaded days at random.
  [[nodiscard]] DeviceDay dayFor(std::uint64_t seed) const;

 private:
  std::int64_t rows_;
  std::int64_t devices_;
};

}  // namespace bench::device_tracks
