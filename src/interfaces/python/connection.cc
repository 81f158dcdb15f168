#include "interfaces/python/connection.h"

#include <bennu/files.h>

#include "interfaces/python/capsules.h"
#include "interfaces/python/errors.h"

namespace nb = nanobind;

namespace bennu::python {
namespace {

Connection openWithoutGil(const std::string& url, const Properties& properties) {
  const ReleasedGil released;
  enableFiles();
  return DriverManager::getConnection(url, properties);
}

// Returns a reference that any thread may drop.
std::shared_ptr<PyObject> share(nb::handle object) {
  return {object.inc_ref().ptr(), [](PyObject* held) {
            const HeldGil gil;
            Py_DECREF(held);
          }};
}

}  // namespace

SharedConnection::Lock::Lock(SharedConnection& owner) : owner_(owner) {
  if (owner.holder_ == std::this_thread::get_id() || isReadingFor(&owner))
    failUsage("The connection is in the middle of a statement. Use a second connection here.");
  if (!owner.mutex_.try_lock()) owner.waitForLock();
  owner.holder_ = std::this_thread::get_id();
}

SharedConnection::Lock::~Lock() { owner_.unlock(); }

void SharedConnection::Lock::watchSignals(StatementBase& statement) const {
  statement.setProgressCallback([&owner = owner_](const Progress& /*progress*/) {
    const HeldGil gil;
    if (!owner.running_ || owner.signalError_ || PyErr_CheckSignals() == 0) return;
    owner.signalError_ = std::make_exception_ptr(nb::python_error());
    owner.running_->cancel();
  });
}

SharedConnection::SharedConnection(const std::string& url, const Properties& properties)
    : connection_(openWithoutGil(url, properties)), dialect_(connection_.getDialect()) {}

SharedConnection::~SharedConnection() {
  const ReleasedGil released;
  connection_.close();
}

void SharedConnection::close() {
  const Lock connection(*this);
  isClosed_ = true;
  connection.run(nullptr, [&] { connection->close(); });
}

void SharedConnection::interrupt() {
  if (running_) running_->cancel();
}

void SharedConnection::dispose(std::shared_ptr<void> state) noexcept {
  disposed_.push_back(std::move(state));
  if (holder_ != std::thread::id() || !mutex_.try_lock()) return;
  holder_ = std::this_thread::get_id();
  unlock();
}

std::int64_t SharedConnection::load(const std::string& table, nb::handle rows,
                                    const ArrowLoadOptions& options) {
  // The rows may be those of one of this connection's cursors, so they are taken before the lock.
  Owned<ArrowArrayStream> stream = streamOf(rows, this);
  const Lock connection(*this);
  Statement statement = connection->createStatement();
  connection.watchSignals(statement);
  std::int64_t count = 0;
  connection.run(&statement, [&] { count = loadArrow(statement, table, &stream.value, options); });
  return count;
}

void SharedConnection::registerRows(const std::string& name, nb::handle rows, bool canReopen) {
  if (!canReopen) {
    Owned<ArrowArrayStream> stream = streamOf(rows, this);
    const Lock connection(*this);
    return connection.run(nullptr, [&] { registerArrow(*connection, name, &stream.value); });
  }
  const auto open = [this, source = share(rows)](ArrowArrayStream* out) {
    const HeldGil gil;
    Owned<ArrowArrayStream> stream = streamOf(source.get(), this);
    *out = std::exchange(stream.value, {});
  };
  const Lock connection(*this);
  connection.run(nullptr, [&] { registerArrow(*connection, name, open); });
}

void SharedConnection::waitForLock() {
  constexpr std::chrono::milliseconds betweenSignalChecks(50);
  if (getpid() != process_) failUsage("A connection cannot be used in a forked process.");
  while (true) {
    {
      const ReleasedGil released;
      if (mutex_.try_lock_for(betweenSignalChecks)) return;
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

void SharedConnection::unlock() noexcept {
  while (!disposed_.empty()) {
    std::vector<std::shared_ptr<void>> states = std::exchange(disposed_, {});
    // Closing a result waits for its workers, and they may be waiting for the GIL.
    const ReleasedGil released;
    states.clear();
  }
  holder_ = {};
  mutex_.unlock();
}

}  // namespace bennu::python
