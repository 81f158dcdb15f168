// Arrow's PyCapsule interface, by which pyarrow, pandas, Polars and DuckDB exchange columns.
#pragma once

#include <bennu/arrow.h>
#include <nanobind/nanobind.h>

#include <deque>
#include <memory>

namespace bennu::python {

// Owns one of Arrow's C structures, which starts empty.
template <typename Structure>
struct Owned {
  Owned() = default;
  Owned(Owned&& other) noexcept : value(std::exchange(other.value, {})) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  Owned& operator=(Owned&&) = delete;
  ~Owned() {
    if (value.release) value.release(&value);
  }

  Structure value{};
};

[[nodiscard]] nanobind::capsule capsuleOf(Owned<ArrowSchema> schema);
[[nodiscard]] nanobind::capsule capsuleOf(Owned<ArrowArray> batch);

// Returns a stream of batches that have been read from `source`, which now only gives their schema.
[[nodiscard]] nanobind::capsule capsuleOf(Owned<ArrowArrayStream> source,
                                          std::deque<Owned<ArrowArray>> batches);

// Takes the stream of an object that has the method __arrow_c_stream__. While a thread reads the
// stream, which may run Python code, isReadingFor(reader) is true on that thread.
[[nodiscard]] Owned<ArrowArrayStream> streamOf(nanobind::handle rows, const void* reader);
[[nodiscard]] bool isReadingFor(const void* reader);

}  // namespace bennu::python
