#include "base/types/membership_filter.h"

#include <bit>

#include "base/types/vector_hash.h"

namespace bennu {
namespace {

std::uint64_t bitsOfHash(std::uint64_t hash) {
  constexpr std::uint64_t one = 1;
  return one << (hash >> 58) | one << (hash >> 52 & 63) | one << (hash >> 46 & 63) |
         one << (hash >> 40 & 63);
}

}  // namespace

void MembershipFilter::build() {
  if (members_.physical() == Physical::Int64) {
    // Only a large scan uses the filter, so a bitmap may be much larger than its members.
    constexpr std::size_t leastCount = 16'384;
    const IntegerRange range = rangeOf(members_, count_);
    if (IntegerSet::suits(range, std::max(count_, leastCount)))
      return void(bitmap_.emplace(members_, count_, range));
  }
  words_.assign(std::bit_ceil(count_ / 4 + 64), 0);
  BatchArray<std::uint64_t> scratch;
  for (std::size_t first = 0; first < count_; first += batchRows) {
    const std::span hashes(scratch.data(), std::min(batchRows, count_ - first));
    hashRows(std::array{members_.view(first)}, hashes);
    for (const std::uint64_t hash : hashes) words_[hash & (words_.size() - 1)] |= bitsOfHash(hash);
  }
}

void MembershipFilter::test(const Vector& values, std::size_t count, std::uint8_t* flags) {
  std::call_once(isBuilt_, [this] { build(); });
  if (bitmap_) {
    BatchArray<std::int64_t> scratch;
    bitmap_->test({flatValues(values, count, scratch), count}, flags);
  } else {
    BatchArray<std::uint64_t> hashes;
    hashRows({&values, 1}, {hashes.data(), count});
    flagWhere(count, flags,
              [hash = hashes.data(), words = words_.data(), mask = words_.size() - 1](
                  std::size_t i) { return (bitsOfHash(hash[i]) & ~words[hash[i] & mask]) == 0; });
  }
  unflagNulls(values, count, flags);
}

}  // namespace bennu
