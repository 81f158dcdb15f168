#pragma once

#include <utility>
#include <vector>

#include "base/functions/aggregate_function.h"
#include "base/types/vector_loops.h"

namespace bennu {

// An accumulator for an aggregate of one argument that skips NULLs. `State` is the state of a
// single group, and has these members:
//
//   using Input = ...;                                  The argument's physical type.
//   void add(const Input& value);
//   void merge(const State& other);
//   void finish(VectorBuffer& out, std::size_t row) const;
//   void addAll(std::span<const Input> values);         Optional. Adds many numbers faster.
//   std::size_t extraBytes() const;                     Optional. Returns the memory that it owns.
//
// addAll() is never passed a NULL.
template <typename State>
class StateAccumulator : public Accumulator {
 public:
  using Input = State::Input;

  explicit StateAccumulator(State empty = State()) : empty_(std::move(empty)) {}

  void grow(std::size_t groups) override { states_.resize(groups, empty_); }

  void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) override {
    const Vector column = arguments[0];
    State* states = states_.data();
    if (column.isFlat() && !column.nulls) {
      const auto* values = column.data<Input>();
      for (std::size_t row = 0; row < groups.size(); ++row) addTo(states[groups[row]], values[row]);
      return;
    }
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (!column.isNull(row)) addTo(states[groups[row]], column.at<Input>(row));
    }
  }

  void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) override {
    const Vector column = arguments[0];
    if constexpr (requires(State state) { state.addAll(std::span<const Input>()); }) {
      if (count >= fewRows) return addAllTo(states_[group], column, count);
    }
    // The compiler can keep a local copy of the state in registers.
    State state = std::move(states_[group]);
    for (std::size_t row = 0; row < count; ++row) {
      if (!column.isNull(row)) addTo(state, column.at<Input>(row));
    }
    states_[group] = std::move(state);
  }

  void merge(const Accumulator& other, std::span<const RowIndex> from,
             std::span<const RowIndex> to) override {
    const std::vector<State>& source = static_cast<const StateAccumulator&>(other).states_;
    for (std::size_t i = 0; i < from.size(); ++i) {
      State& state = states_[to[i]];
      change(state, [&] { state.merge(source[from[i]]); });
    }
  }

  void finish(std::size_t first, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    for (std::size_t row = 0; row < count; ++row) states_[first + row].finish(out, row);
  }

  [[nodiscard]] std::size_t bytesHeld() const override {
    return states_.capacity() * sizeof(State) + extraBytes_;
  }

 private:
  static void addAllTo(State& state, Vector column, std::size_t count) {
    BatchArray<RowIndex> present;
    if (column.nulls) {
      RowFlags flags;
      flags.fill(1);
      unflagNulls(column, count, flags.data());
      const Selection indexes = keepFlagged({column.indexes, count}, flags.data(), present.data());
      column.indexes = indexes.data();
      count = indexes.size();
    }
    if (count == 0) return;
    BatchArray<Input> scratch;
    state.addAll({flatValues(column, count, scratch), count});
  }

  void addTo(State& state, const Input& value) {
    change(state, [&] { state.add(value); });
  }

  template <typename Change>
  void change([[maybe_unused]] const State& state, const Change& apply) {
    constexpr bool ownsMemory = requires { state.extraBytes(); };
    if constexpr (ownsMemory) extraBytes_ -= state.extraBytes();
    apply();
    if constexpr (ownsMemory) extraBytes_ += state.extraBytes();
  }

  State empty_;
  std::vector<State> states_;
  std::size_t extraBytes_ = 0;
};

template <typename State>
AggregateImplementation implementWith(const DataType& result, const State& empty = State()) {
  return {result, [empty] { return std::make_unique<StateAccumulator<State>>(empty); }};
}

}  // namespace bennu
