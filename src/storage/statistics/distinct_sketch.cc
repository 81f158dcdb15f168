#include "storage/statistics/distinct_sketch.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/types/vector_hash.h"
#include "base/types/vector_loops.h"

namespace bennu {

void DistinctSketch::add(const VectorBuffer& values) {
  BatchArray<std::uint64_t> hashes;
  for (std::size_t first = 0; first < values.size(); first += batchRows) {
    const std::size_t count = std::min(batchRows, values.size() - first);
    const Vector batch = values.view(first);
    hashRows({&batch, 1}, {hashes.data(), count});
    for (std::size_t row = 0; row < count; ++row) {
      char& longest = registers_[hashes[row] % registers_.size()];
      const auto run = static_cast<char>(std::countl_zero(hashes[row] | 0xFF) + 1);
      if (run > longest && !batch.isNull(row)) longest = run;
    }
  }
}

bool DistinctSketch::merge(std::string_view bytes) {
  if (bytes.size() != registers_.size()) return false;
  for (std::size_t i = 0; i < bytes.size(); ++i) registers_[i] = std::max(registers_[i], bytes[i]);
  return true;
}

double DistinctSketch::estimate() const {
  const auto size = static_cast<double>(registers_.size());
  double sum = 0;
  for (const char run : registers_) sum += std::ldexp(1.0, -run);
  const double harmonic = 0.7213 / (1 + 1.079 / size) * size * size / sum;
  // For few values, the number of registers that are still empty is the better measure.
  const auto empty = static_cast<double>(std::ranges::count(registers_, 0));
  return harmonic <= 2.5 * size && empty > 0 ? size * std::log(size / empty) : harmonic;
}

}  // namespace bennu
