// Scopes that release and take Python's global interpreter lock.
#pragma once

#include <nanobind/nanobind.h>
#include <unistd.h>

namespace bennu::python {

// An interpreter that is shutting down ends any other thread that asks for the lock, by unwinding
// its stack. That would abort the process from a destructor, so the thread sleeps here until the
// process has gone.
template <typename Take>
auto takeGilOrSleep(const Take& take) noexcept {
  try {
    return take();
  } catch (...) {
    while (true) pause();
  }
}

class ReleasedGil {
 public:
  ReleasedGil() : state_(PyEval_SaveThread()) {}
  ReleasedGil(const ReleasedGil&) = delete;
  ReleasedGil& operator=(const ReleasedGil&) = delete;
  ~ReleasedGil() {
    takeGilOrSleep([&] { PyEval_RestoreThread(state_); });
  }

 private:
  PyThreadState* state_;
};

// Any thread may make one, whether or not Python started it.
class HeldGil {
 public:
  HeldGil() : state_(takeGilOrSleep(PyGILState_Ensure)) {}
  HeldGil(const HeldGil&) = delete;
  HeldGil& operator=(const HeldGil&) = delete;
  ~HeldGil() { PyGILState_Release(state_); }

 private:
  PyGILState_STATE state_;
};

}  // namespace bennu::python
