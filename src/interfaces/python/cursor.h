#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <memory>
#include <string_view>

#include "interfaces/python/connection.h"

namespace bennu::python {

// A statement and its current result. It stays prepared for as long as it is given the same SQL.
class NativeCursor {
 public:
  explicit NativeCursor(std::shared_ptr<SharedConnection> connection);
  NativeCursor(const NativeCursor&) = delete;
  NativeCursor& operator=(const NativeCursor&) = delete;
  ~NativeCursor();

  void execute(std::string_view sql, nanobind::handle parameters);
  void executeMany(std::string_view sql, const nanobind::iterable& parameterRows);
  void close();

  [[nodiscard]] std::int64_t rowCount() const { return rowCount_; }
  // Returns a number that changes with each execution.
  [[nodiscard]] std::uint64_t execution() const { return execution_; }
  // Returns DB-API's description of the result's columns, or None.
  [[nodiscard]] nanobind::object description() const;
  [[nodiscard]] std::vector<std::string> warnings();

  // Returns None after the last row.
  nanobind::object fetchOne();
  nanobind::list fetchMany(std::size_t limit);

  // The first call to one of these three turns the rest of the result into Arrow's batches.
  nanobind::capsule fetchArrowSchema();
  // Returns None after the last batch.
  nanobind::object fetchArrowBatch();
  // Reads the whole result before it returns, so that any thread can read the stream.
  nanobind::capsule fetchArrowStream();

 private:
  struct State;
  using Lock = SharedConnection::Lock;

  PreparedStatement& prepare(const Lock& connection, std::string_view sql);
  void bindAll(nanobind::handle parameters);
  [[nodiscard]] State& result() const;
  nanobind::object readRow(const Lock& connection);
  ArrowArrayStream& arrowStream(const Lock& connection);

  std::shared_ptr<SharedConnection> connection_;
  std::shared_ptr<State> state_;
  std::int64_t rowCount_ = -1;
  std::uint64_t execution_ = 0;
  bool isClosed_ = false;
};

}  // namespace bennu::python
