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

[[nodiscard]] BoundStatement bindStatement(BindContext& context,
                                           const ast::DataStatement& statement);
[[nodiscard]] std::vector<ResultColumn> resultColumnsOf(const BoundStatement& statement);

[[nodiscard]] std::vector<DataType> typesOf(std::span<const TypedValue> binds);

// A query or a write with its plan and its operators, ready to run again and again in one session.
// A query is its own result.
class CompiledStatement final : public Result {
 public:
  // `context` is the one that `statement` was bound in.
  CompiledStatement(Session& session, const CatalogVersion& version, BindContext& context,
                    BoundStatement statement, bool isProfiled = false,
                    std::function<std::unique_ptr<Source>()> makeSuppliedRows = {});
  CompiledStatement(const CompiledStatement&) = delete;
  CompiledStatement& operator=(const CompiledStatement&) = delete;
  ~CompiledStatement() override { close(); }

  // Whether it was compiled for this catalog, tables of about these sizes, and the session as it
  // is.
  [[nodiscard]] bool isCurrent(const CatalogVersion& version) const;
  // Whether it was compiled for the types of these binds. NULL suits any.
  [[nodiscard]] bool suits(std::span<const TypedValue> binds) const;
  [[nodiscard]] std::span<const DataType> parameterTypes() const { return parameterTypes_; }
  [[nodiscard]] bool needsSnapshot() const { return needsSnapshot_; }

  // The table that it writes dynamic columns to, if the rows of that cannot hold any yet.
  [[nodiscard]] const Table* tableLackingDynamicColumns() const {
    return tableLackingDynamicColumns_;
  }

  // Begins a run. One of the four below must follow.
  void prepareRun(ReadPoint point, std::span<const TypedValue> binds,
                  const Cancellation& cancellation);
  // For a query. It has its first batch when this returns.
  Outcome runQuery();
  // For a write: adds its rows to `transaction`, whose target is as at `targetPoint`.
  Outcome runWrite(Transaction& transaction, const ReadPoint& targetPoint);
  Outcome explain();
  // Runs it to its end, and describes that. Requires that it is profiled.
  Outcome analyze();

  [[nodiscard]] const ReadPoint& point() const { return context_.point; }

  [[nodiscard]] std::span<const ResultColumn> columns() const override { return columns_; }
  const Batch* next() override;
  [[nodiscard]] bool isAtWork() const override { return needsSnapshot_ && !firstBatch_; }
  void close() noexcept override;

 private:
  void fillSequenceParameters();
  const Batch* pull();

  Session& session_;
  std::uint64_t catalogVersion_;
  std::string schema_;
  bool mayUseIndexes_;
  std::vector<DataType> parameterTypes_;

  std::vector<ResultColumn> columns_;
  std::optional<WriteTarget> target_;
  plan::Statement plan_;
  Profile profile_;
  ExecutionContext context_;
  std::optional<Execution> execution_;
  std::optional<TableWriter> writer_;
  std::optional<StoredResult> stored_;
  bool needsSnapshot_ = true;
  const Table* tableLackingDynamicColumns_ = nullptr;
  std::vector<SequenceParameter> sequenceParameters_;

  std::vector<std::size_t> positions_;  // Of each result column, in the root's batches.
  Batch batch_;
  std::optional<const Batch*> firstBatch_;
};

}  // namespace bennu
