#include "device_tracks/data.h"

#include <algorithm>

namespace bench::device_tracks {
namespace {

constexpr std::int64_t firstDay = 1'704'067'200'000;
constexpr std::int64_t millisPerDay = 86'400'000;
constexpr std::int64_t reportsPerDay = 100;
constexpr std::int64_t days = 100;

// This function is one-to-one, so no two positions share an id.
std::uint64_t scramble(std::uint64_t number) {
  number = (number + 1) * 0x9E37'79B9'7F4A'7C15;
  number = (number ^ (number >> 31)) * 0xD6E8'FEB8'6659'FD93;
  return number ^ (number >> 29);
}

std::string deviceName(std::int64_t device) { return std::to_string(860'000'000 + device); }

}  // namespace

Fleet::Fleet(std::int64_t rows)
    : rows_(rows), devices_(std::max<std::int64_t>(rows / reportsPerDay / days, 1)) {}

std::vector<Position> Fleet::positions(std::int64_t first, std::int64_t count) const {
  std::vector<Position> made;
  for (std::int64_t number = first; number < first + count; ++number) {
    const std::uint64_t id = scramble(number);
    const auto noise = static_cast<std::int64_t>(scramble(id) >> 1);
    made.push_back(
        {.id = static_cast<std::int64_t>(id),
         .device = deviceName(number % devices_),
         .time = firstDay + number / devices_ * (millisPerDay / reportsPerDay) + noise % 60'000,
         .latitude = 20'000'000 + (noise >> 8) % 20'000'000,
         .longitude = 100'000'000 + (noise >> 32) % 20'000'000,
         .speed = (noise >> 16) % 140});
  }
  return made;
}

DeviceDay Fleet::dayFor(std::uint64_t seed) const {
  const auto noise = static_cast<std::int64_t>(scramble(seed) >> 1);
  const std::int64_t start = firstDay + (noise >> 32) % days * millisPerDay;
  return {deviceName(noise % devices_), start, start + millisPerDay};
}

}  // namespace bench::device_tracks
