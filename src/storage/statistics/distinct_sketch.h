#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/types/vector_buffer.h"

namespace bennu {

// A HyperLogLog sketch, which estimates the number of distinct values to within about 7%.
class DistinctSketch {
 public:
  // Ignores NULLs.
  void add(const VectorBuffer& values);
  // Adds the values of the sketch whose bytes() these are. Returns false if they are not a
  // sketch's.
  bool merge(std::string_view bytes);

  [[nodiscard]] double estimate() const;
  [[nodiscard]] std::string_view bytes() const { return {registers_.data(), registers_.size()}; }

 private:
  std::array<char, 256> registers_{};
};

}  // namespace bennu
