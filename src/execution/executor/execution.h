#pragma once

#include <memory>
#include <vector>

#include "execution/pipeline/operator.h"
#include "sql/physical/plan.h"

namespace bennu {

// Owns the operators of a whole statement: its init plans, its materialized subqueries and its
// root.
class Execution {
 public:
  // The arguments must outlive this object.
  Execution(const plan::Statement& plan, ExecutionContext& context);
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution();

  // Begins an execution: pins the data that it will read, runs the init plans, and locks the rows
  // of FOR UPDATE.
  void prepare();
  [[nodiscard]] Operator& root() { return *root_; }
  // Ends an execution. It may be called at any point, and more than once.
  void close() noexcept;

 private:
  const plan::Statement& plan_;
  ExecutionContext& context_;
  std::vector<std::unique_ptr<Materialized>> shared_;
  std::vector<Materialized*> locking_;  // Those of `shared_` that lock rows.
  std::vector<OperatorPtr> initPlans_;
  OperatorPtr root_;
};

}  // namespace bennu
