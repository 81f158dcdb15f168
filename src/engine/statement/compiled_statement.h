#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "engine/database/session.h"
#include "engine/statement/plan_result.h"
#include "engine/statement/result.h"
#include "execution/executor/execution.h"
#include "execution/write/table_writer.h"
#include "sql/binder/bind_context.h"

namespace bennu {

using BoundStatement = std::variant<BoundQuery, BoundWrite>;

// These two functions give the columns of a result the names and the types that a client sees.
[[nodiscard]] BoundQuery bindResultQuery(BindContext& context, const ast::Query& query);
[[nodiscard]] BoundStatement bindStatement(BindContext& context,
                                           const ast::DataStatement& statement);
[[nodiscard]] std::vector<ResultColumn> resultColumnsOf(const BoundStatement& statement);

[[nodiscard]] std::vector<DataType> typesOf(std::span<const TypedValue> binds);

// A query or a write with its plan and its operators, which one session can execute repeatedly. For
// a query, this object is also the Result.
class CompiledStatement final : public Result {
 public:
  // `context` must be the context in which `statement` was bound. `makeSuppliedRows` creates the
  // source of the rows that a COPY loads.
  CompiledStatement(Session& session, const CatalogVersion& version, BindContext& context,
                    BoundStatement statement, bool isProfiled = false,
                    std::function<std::unique_ptr<Source>()> makeSuppliedRows = {});
  CompiledStatement(const CompiledStatement&) = delete;
  CompiledStatement& operator=(const CompiledStatement&) = delete;
  ~CompiledStatement() override { close(); }

  // Returns whether the plan is still valid: the catalog version and the session's state are
  // unchanged, and the tables are about the same size.
  [[nodiscard]] bool isCurrent(const CatalogVersion& version) const;
  // Returns whether the plan was compiled for the types of these values. NULL matches any type.
  [[nodiscard]] bool suits(std::span<const TypedValue> binds) const;
  [[nodiscard]] std::span<const DataType> parameterTypes() const { return parameterTypes_; }
  [[nodiscard]] bool needsSnapshot() const { return needsSnapshot_; }
  [[nodiscard]] bool readsOneRow() const;

  // Returns the target table if the statement writes dynamic columns and the table cannot store
  // them yet. Returns null otherwise.
  [[nodiscard]] const Table* tableLackingDynamicColumns() const {
    return tableLackingDynamicColumns_;
  }

  // Begins an execution. The next call must be runQuery(), runWrite(), explain() or analyze().
  void prepareRun(ReadPoint point, std::span<const TypedValue> binds,
                  const Cancellation& cancellation);
  // Starts a query, and computes its first batch before returning.
  Outcome runQuery();
  // Executes a write, inside Transaction::runStatement(). The target table is read at
  // `targetPoint`.
  Outcome runWrite(const ReadPoint& targetPoint);
  Outcome explain();
  // Executes the statement to its end, and returns the plan with its measurements. Requires that
  // the statement was compiled with `isProfiled`.
  Outcome analyze();

  [[nodiscard]] const ReadPoint& point() const { return context_.point; }

  [[nodiscard]] std::span<const ResultColumn> columns() const override { return columns_; }
  const Batch* next() override;
  [[nodiscard]] bool nextDoesWork() const override { return needsSnapshot_ && !firstBatch_; }
  void close() noexcept override;

 private:
  void fillSequenceParameters();
  const Batch* pull();

  Session& session_;
  std::uint64_t catalogVersion_;
  std::shared_ptr<const SessionVariables::Binding> binding_;
  bool holdsRows_;
  bool mayUseIndexes_;
  bool isReadOnly_;
  std::vector<DataType> parameterTypes_;

  std::vector<ResultColumn> columns_;
  std::optional<WriteTarget> target_;
  plan::Statement plan_;
  Profile profile_;
  ExecutionContext context_;
  std::optional<Execution> execution_;
  std::optional<TableWriter> writer_;
  std::optional<StoredResult> stored_;
  bool readsTtlTable_ = false;
  bool readsTransactionStart_ = false;
  bool needsSnapshot_ = true;
  const Table* tableLackingDynamicColumns_ = nullptr;
  std::vector<SequenceParameter> sequenceParameters_;

  std::vector<std::size_t> positions_;  // The position of each result column in the root's batches.
  Batch batch_;
  std::optional<const Batch*> firstBatch_;
};

}  // namespace bennu
