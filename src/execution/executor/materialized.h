#pragma once

#include <atomic>
#include <mutex>

#include "execution/pipeline/pipeline.h"
#include "execution/pipeline/row_spool.h"
#include "sql/physical/plan.h"

namespace bennu {

// Holds the rows of a subquery that several operators read. The first reader to need the rows
// computes them.
class Materialized {
 public:
  // `plan` must outlive this object.
  Materialized(const plan::Statement::Shared& plan, ExecutionContext& context);

  [[nodiscard]] const plan::Node& root() const { return *plan_.root; }
  // Returns the rows, and computes them on the first call. If that fails, later calls throw the
  // same error. Thread-safe.
  [[nodiscard]] const RowSpool& get();

  // Counts the open readers. Rows that change with each iteration of a recursive query are
  // discarded when their last reader closes.
  void addReader() { ++readers_; }
  void removeReader() noexcept;
  // Ends the execution. Requires that no reader is open.
  void close() noexcept;

 private:
  const plan::Statement::Shared& plan_;
  PipelinePtr input_;
  std::mutex mutex_;
  std::optional<RowSpool> rows_;
  std::exception_ptr error_;
  std::atomic<int> readers_ = 0;
};

}  // namespace bennu
