#include "interfaces/python/capsules.h"

#include "interfaces/python/errors.h"

namespace nb = nanobind;

namespace bennu::python {
namespace {

constexpr const char* streamName = "arrow_array_stream";

template <typename Structure>
nb::capsule wrap(Owned<Structure> owned, const char* name) {
  // The structure is the first and only member of its owner, so they have one address.
  return {new Owned(std::move(owned)), name,
          [](void* held) noexcept { delete static_cast<Owned<Structure>*>(held); }};
}

// Makes a stream that takes its schema and its errors from `State::source`, and its batches from
// `State::next`.
template <typename State>
Owned<ArrowArrayStream> streamOver(State state) {
  static constexpr auto of = [](ArrowArrayStream* self) {
    return static_cast<State*>(self->private_data);
  };
  Owned<ArrowArrayStream> stream;
  stream.value.private_data = new State(std::move(state));
  stream.value.get_schema = [](ArrowArrayStream* self, ArrowSchema* out) {
    return of(self)->source.value.get_schema(&of(self)->source.value, out);
  };
  stream.value.get_next = [](ArrowArrayStream* self, ArrowArray* out) {
    return of(self)->next(out);
  };
  stream.value.get_last_error = [](ArrowArrayStream* self) {
    return of(self)->source.value.get_last_error(&of(self)->source.value);
  };
  stream.value.release = [](ArrowArrayStream* self) {
    delete of(self);
    self->release = nullptr;
  };
  return stream;
}

struct ReadBatches {
  Owned<ArrowArrayStream> source;
  std::deque<Owned<ArrowArray>> batches;

  int next(ArrowArray* out) {
    *out = {};
    if (batches.empty()) return 0;
    std::swap(*out, batches.front().value);
    batches.pop_front();
    return 0;
  }
};

thread_local const void* currentReader = nullptr;

struct WatchedStream {
  Owned<ArrowArrayStream> source;
  const void* reader;

  int next(ArrowArray* out) {
    const void* outer = std::exchange(currentReader, reader);
    const int status = source.value.get_next(&source.value, out);
    currentReader = outer;
    return status;
  }
};

}  // namespace

nb::capsule capsuleOf(Owned<ArrowSchema> schema) { return wrap(std::move(schema), "arrow_schema"); }

nb::capsule capsuleOf(Owned<ArrowArray> batch) { return wrap(std::move(batch), "arrow_array"); }

nb::capsule capsuleOf(Owned<ArrowArrayStream> source, std::deque<Owned<ArrowArray>> batches) {
  return wrap(streamOver(ReadBatches{std::move(source), std::move(batches)}), streamName);
}

Owned<ArrowArrayStream> streamOf(nb::handle rows, const void* reader) {
  const nb::object capsule = rows.attr("__arrow_c_stream__")();
  auto* given = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), streamName));
  if (!given) throw nb::python_error();
  if (!given->release) failUsage("The stream has already been read.");
  WatchedStream watched{.reader = reader};
  std::swap(watched.source.value, *given);
  return streamOver(std::move(watched));
}

bool isReadingFor(const void* reader) { return currentReader == reader; }

}  // namespace bennu::python
