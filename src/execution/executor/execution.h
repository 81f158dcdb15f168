#pragma once

#include <memory>
#include <vector>

#include "execution/pipeline/operator.h"
#include "sql/physical/plan.h"

namespace bennu {

// The operators of a whole statement: its early queries, its shared rows and its root.
class Execution {
 public:
  // Both must outlive it.
  Execution(const plan::Statement& plan, ExecutionContext& context);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution();

  // Begins a run: pins what it will read, and runs the early queries.
  void prepare();
  [[nodiscard]] Operator& root() { return *root_; }
  // It may come at any point, and twice.
  void close() noexcept;

 private:
  const plan::Statement& plan_;
  ExecutionContext& context_;
  std::vector<std::unique_ptr<Materialized>> shared_;
  std::vector<OperatorPtr> initPlans_;
  OperatorPtr root_;
};

}  // namespace bennu
