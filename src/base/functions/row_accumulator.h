#pragma once

#include <vector>

#include "base/functions/aggregate_function.h"

namespace bennu {

// The base of an accumulator that takes its rows one at a time, as one with several arguments must.
// `Group` is the state of a single group, and the derived class `Self` has these members:
//
//   void addRow(std::span<const Vector> arguments, std::size_t row, Group& group);
//   void mergeGroup(const Group& from, Group& into);
//   void finishGroup(Group& group, VectorBuffer& out, std::size_t row);
template <typename Self, typename Group>
class RowAccumulator : public Accumulator {
 public:
  void grow(std::size_t groups) final { groups_.resize(groups); }

  void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) final {
    for (std::size_t row = 0; row < groups.size(); ++row)
      self().addRow(arguments, row, groups_[groups[row]]);
  }

  void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) final {
    for (std::size_t row = 0; row < count; ++row) self().addRow(arguments, row, groups_[group]);
  }

  void merge(const Accumulator& other, std::span<const RowIndex> from,
             std::span<const RowIndex> to) final {
    const std::vector<Group>& source = static_cast<const RowAccumulator&>(other).groups_;
    for (std::size_t i = 0; i < from.size(); ++i)
      self().mergeGroup(source[from[i]], groups_[to[i]]);
  }

  void finish(std::size_t first, std::size_t count, VectorBuffer& out) final {
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row)
      self().finishGroup(groups_[first + row], out, row);
  }

  // This leaves out the memory that the groups own.
  [[nodiscard]] std::size_t bytesHeld() const override {
    return groups_.capacity() * sizeof(Group);
  }

 private:
  friend Self;
  RowAccumulator() = default;

  Self& self() { return static_cast<Self&>(*this); }

  std::vector<Group> groups_;
};

}  // namespace bennu
