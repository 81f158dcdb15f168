#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/functions/scalar_function.h"
#include "base/types/vector_buffer.h"

namespace bennu {

// The running state of one aggregate, for any number of groups.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // Adds empty groups until there are `groups` in all.
  virtual void grow(std::size_t groups) = 0;
  // Adds row i to group groups[i].
  virtual void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) = 0;
  // Adds `count` rows to one group.
  virtual void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) = 0;
  // Marks the end of the input. After that, any number of threads may merge from this accumulator
  // concurrently.
  virtual void freeze() {}

  // Merges group from[i] of `other` into group to[i], in order of i. `other` must be a frozen
  // accumulator of the same aggregate. It may also be this accumulator, unless the aggregate has
  // keepsRows set.
  virtual void merge(const Accumulator& other, std::span<const RowIndex> from,
                     std::span<const RowIndex> to) = 0;
  // Writes the results of `count` groups, starting at group `first`. `out` may borrow bytes from
  // this accumulator.
  virtual void finish(std::size_t first, std::size_t count, VectorBuffer& out) = 0;

  [[nodiscard]] virtual std::size_t bytesHeld() const = 0;
};

// An aggregate function that is bound to specific argument types.
struct AggregateImplementation {
  DataType result;
  std::function<std::unique_ptr<Accumulator>()> makeAccumulator;
};

// The registry entry of an aggregate function.
struct AggregateFunction {
  std::string name;
  std::string summary;
  std::size_t argumentCount = 1;
  bool isCount = false;            // Whether it accepts * as its argument and never returns NULL.
  bool ignoresDuplicates = false;  // Whether DISTINCT makes no difference to the result.
  bool impliesDistinct = false;
  // Whether the state grows with the rows, so that a moving window frame would take quadratic time.
  bool keepsRows = false;
  // Whether the aggregate needs WITHIN GROUP. That clause adds two arguments: the value to order
  // by, and whether the order is descending.
  bool isOrdered = false;
  // Whether the first argument is cast to a common type with the value to order by.
  bool comparesWithOrder = false;
  // Whether the aggregate takes an ORDER BY inside its brackets. It then gets one more argument: a
  // sort key, which is NULL in the rows that it must skip. See collecting_aggregates.cc.
  bool takesOrder = false;
  ArgumentForm argumentForm = ArgumentForm::AsWritten;
  // The index of an argument that must be the same in all rows.
  std::optional<std::size_t> constantArgument;
  // The declared parameter types, if any. Arguments are cast to them as if stored in columns.
  std::vector<DataType> parameters;
  // Binds the aggregate to argument types. Returns nullopt if it does not accept those types.
  std::function<std::optional<AggregateImplementation>(std::span<const DataType>)> implement;

  // A name that starts with a tilde is that of an aggregate which only the planner uses.
  [[nodiscard]] bool isCallable() const { return !name.starts_with('~'); }
};

}  // namespace bennu
