#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "base/types/integer_set.h"

namespace bennu {

// Tests whether values may be among those of a column. It is a bitmap if those are integers in a
// narrow range, and a Bloom filter otherwise. It is built when it is first used. This class is
// thread-safe.
class MembershipFilter {
 public:
  // The first `count` rows of `members` must not change while the filter is in use.
  MembershipFilter(const VectorBuffer& members, std::size_t count)
      : members_(members), count_(count) {}

  // Sets the flag of each of the first `count` rows whose value is a member, and of a few others.
  void test(const Vector& values, std::size_t count, std::uint8_t* flags);

 private:
  void build();

  const VectorBuffer& members_;
  std::size_t count_;
  std::once_flag isBuilt_;
  std::optional<IntegerSet> bitmap_;
  // Each value sets four bits of one word, so a test reads memory once.
  std::vector<std::uint64_t> words_;
};

}  // namespace bennu
