#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/types/vector_buffer.h"

namespace bennu {

// The running state of one aggregate, for any number of groups.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // Adds groups that have seen no row, until there are `groups`.
  virtual void grow(std::size_t groups) = 0;
  // Adds row i to group groups[i].
  virtual void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) = 0;
  // Adds `count` rows to one group.
  virtual void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) = 0;
  // Ends the adding. Then any number of threads may merge from it at once.
  virtual void freeze() {}

  // Adds group from[i] of `other`, a frozen accumulator of the same aggregate, to group to[i].
  // It goes in that order, and unless it keeps rows, `other` may be this one.
  virtual void merge(const Accumulator& other, std::span<const RowIndex> from,
                     std::span<const RowIndex> to) = 0;
  // Writes the results of `count` groups from `first` on. `out` may borrow from this accumulator.
  virtual void finish(std::size_t first, std::size_t count, VectorBuffer& out) = 0;

  [[nodiscard]] virtual std::size_t bytesHeld() const = 0;
};

// An aggregate, with the types of its arguments settled.
struct AggregateImplementation {
  DataType result;
  std::function<std::unique_ptr<Accumulator>()> makeAccumulator;
};

struct AggregateFunction {
  std::string name;
  std::string summary;
  std::size_t argumentCount = 1;
  bool isCount = false;            // Takes * for its argument, and is never NULL.
  bool ignoresDuplicates = false;  // So DISTINCT changes nothing.
  bool impliesDistinct = false;
  bool keepsRows =
      false;  // Its state grows with them, so a moving frame would take quadratic time.
  // It needs WITHIN GROUP, which adds two arguments: the value to order by, and whether downwards.
  bool isOrdered = false;
  bool comparesWithOrder = false;               // Its first argument shares a type with that value.
  std::optional<std::size_t> constantArgument;  // The place of one that is the same in all rows.
  std::vector<DataType>
      parameters;  // If it has any, its arguments are stored in them, as in columns.
                   // Nothing if the aggregate does not take arguments of these types.
  std::function<std::optional<AggregateImplementation>(std::span<const DataType>)> implement;
};

}  // namespace bennu
