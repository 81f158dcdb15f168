#pragma once

#include <atomic>
#include <mutex>

#include "execution/pipeline/pipeline.h"
#include "execution/pipeline/row_spool.h"
#include "sql/physical/plan.h"

namespace bennu {

// The rows of a plan that several operators read. The first to need them computes them.
class Materialized {
 public:
  // `plan` must outlive it.
  Materialized(const plan::Statement::Shared& plan, ExecutionContext& context);

  [[nodiscard]] const plan::Node& root() const { return *plan_.root; }
  // Thread-safe.
  [[nodiscard]] const RowSpool& get();

  // Rows that change with each step of a recursion are forgotten when their last reader closes.
  void addReader() { ++readers_; }
  void removeReader() noexcept;
  // Ends the run. Requires that no reader is open.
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
