#pragma once

#include <bennu/arrow.h>
#include <bennu/database.h>
#include <nanobind/nanobind.h>
#include <sys/types.h>

#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "interfaces/python/gil.h"

namespace bennu::python {

// A connection that Python's threads can share, because each locks it for the length of a call.
// Every function needs the GIL, which also guards the members.
class SharedConnection {
 public:
  class Lock {
   public:
    // Waits for other threads. Raises an error if the wait could never end.
    explicit Lock(SharedConnection& owner);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

    Connection& operator*() const { return owner_.connection_; }
    Connection* operator->() const { return &owner_.connection_; }

    // Runs `work` without the GIL. A signal or interrupt() cancels `statement`, which may be null.
    template <typename Work>
    void run(StatementBase* statement, const Work& work) const {
      owner_.running_ = statement;
      std::exception_ptr failure;
      try {
        const ReleasedGil released;
        work();
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
      owner_.running_ = nullptr;
      if (owner_.signalError_) failure = std::exchange(owner_.signalError_, nullptr);
      if (failure) std::rethrow_exception(failure);
    }

    // Makes a statement run Python's signal handlers while it works.
    void watchSignals(StatementBase& statement) const;

   private:
    SharedConnection& owner_;
  };

  SharedConnection(const std::string& url, const Properties& properties);
  SharedConnection(const SharedConnection&) = delete;
  SharedConnection& operator=(const SharedConnection&) = delete;
  ~SharedConnection();

  [[nodiscard]] Dialect dialect() const { return dialect_; }
  [[nodiscard]] bool isClosed() const { return isClosed_; }
  void close();
  void interrupt();

  // Destroys the state of a cursor now, or else when the thread that holds the lock releases it.
  void dispose(std::shared_ptr<void> state) noexcept;

  std::int64_t load(const std::string& table, nanobind::handle rows,
                    const ArrowLoadOptions& options);
  void registerRows(const std::string& name, nanobind::handle rows, bool canReopen);

 private:
  void waitForLock();
  void unlock() noexcept;

  Connection connection_;
  Dialect dialect_;
  bool isClosed_ = false;
  pid_t process_ = getpid();

  std::timed_mutex mutex_;
  std::thread::id holder_;
  StatementBase* running_ = nullptr;
  std::exception_ptr signalError_;
  std::vector<std::shared_ptr<void>> disposed_;
};

}  // namespace bennu::python
