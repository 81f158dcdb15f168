#include "engine/statement/compiled_statement.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <utility>

#include "base/common/overloaded.h"
#include "base/schema/postgres_names.h"
#include "engine/database/metrics.h"
#include "execution/executor/operators.h"
#include "execution/pipeline/profiling.h"
#include "execution/pipeline/steps.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/write_binder.h"
#include "sql/physical/explain.h"
#include "sql/planner/planner.h"

namespace bennu {

namespace {

// Bad messages are data that no privilege on a table covers.
bool seesPipelines(const Session& session) {
  return session.settings().principal.isPrivileged && session.settings().tenant.empty();
}

// A tenant gets no metrics, because database-wide figures would reveal other tenants' activity.
void addActivityRows(Session& session, SystemTable table, NamedRows& rows) {
  const std::string& tenant = session.settings().tenant;
  const Monitor::Reader reader{session.activity(), session.settings().principal.isPrivileged};
  if (table == SystemTable::Queries) session.engine().monitor().addRunningRows(rows, reader);
  if (table == SystemTable::Log) session.engine().monitor().addLogRows(rows, reader);
  if (table == SystemTable::Metrics && tenant.empty()) addMetricRows(rows, session.engine());
  if (table == SystemTable::Pipelines && seesPipelines(session))
    addPipelineRows(rows, session.engine());
}

void showNames(const BindContext& context, std::vector<ResultColumn>& columns) {
  if (!context.isPostgres()) return;
  for (ResultColumn& column : columns)
    std::tie(column.label, column.name) =
        std::pair(postgres::swapCase(column.label), postgres::swapCase(column.name));
}

// Throws if the target cannot be written with CurrentSCN. The catalog of an earlier time has no
// indexes, so this checks the table's current definition.
void requireBackdatable(const CatalogVersion& now, const WriteTarget& target) {
  const Table* table = now.catalog.findTable(target.table->id);
  if (table && (!table->foreignKeys.empty() || now.catalog.isReferenced(table->id)))
    fail(ErrorCode::NotSupported,
         "{} is part of a foreign key, and cannot be written with CurrentSCN.",
         table->name.toSql());
  if (!table || target.verb == WriteVerb::Delete) return;
  if (table->rowTimestampColumn != 0)
    fail(ErrorCode::ScnWithRowTimestamp,
         "{} has a ROW_TIMESTAMP, and cannot be written with CurrentSCN.", table->name.toSql());
  if (!table->indexes.empty())
    fail(ErrorCode::ScnWithIndex, "{} has indexes, and cannot be written with CurrentSCN.",
         table->name.toSql());
}

}  // namespace

BoundQuery bindResultQuery(BindContext& context, const ast::Query& query) {
  BoundQuery bound = withResultTypes(context, bindOutermostQuery(context, query));
  showNames(context, bound.columns);
  return bound;
}

BoundStatement bindStatement(BindContext& context, const ast::DataStatement& statement) {
  return std::visit(Overloaded{[&](const ast::Query& query) -> BoundStatement {
                                 return bindResultQuery(context, query);
                               },
                               [&](const auto& write) -> BoundStatement {
                                 BoundWrite bound = bindWrite(context, write);
                                 if (bound.target.returning)
                                   showNames(context, bound.target.returning->columns);
                                 return bound;
                               }},
                    statement);
}

std::vector<ResultColumn> resultColumnsOf(const BoundStatement& statement) {
  if (const auto* query = std::get_if<BoundQuery>(&statement)) return query->columns;
  const std::optional<Returning>& returning = std::get<BoundWrite>(statement).target.returning;
  return returning ? returning->columns : std::vector<ResultColumn>();
}

std::vector<DataType> typesOf(std::span<const TypedValue> binds) {
  std::vector<DataType> types;
  types.reserve(binds.size());
  for (const TypedValue& bind : binds) types.push_back(bind.type);
  return types;
}

CompiledStatement::CompiledStatement(Session& session, const CatalogVersion& version,
                                     BindContext& context, BoundStatement statement,
                                     bool isProfiled,
                                     std::function<std::unique_ptr<Source>()> makeSuppliedRows)
    : session_(session),
      catalogVersion_(context.catalog.versionNumber()),
      binding_(session.variables().state()->binding),
      holdsRows_(context.holdsRows),
      mayUseIndexes_(session.transaction().mayUseIndexes()),
      isReadOnly_(context.isReadOnly),
      parameterTypes_(context.parameterTypes),
      columns_(resultColumnsOf(statement)),
      context_{session.engine().pool(), session.engine().memory(), session.engine().cacheBytes(),
               session.transaction(), isProfiled ? &profile_ : nullptr} {
  const PlannerOptions options{mayUseIndexes_, context_.memory.limit()};
  context_.spillDirectory = session.engine().catalogManager().storage().scratchDirectory();
  context_.tenant = context.tenant;
  context_.seesPipelines = seesPipelines(session);
  context_.makeSuppliedRows = std::move(makeSuppliedRows);
  context_.addActivityRows = [&session](SystemTable table, NamedRows& rows) {
    addActivityRows(session, table, rows);
  };
  sequenceParameters_ = context.sequenceParameters;
  readsTransactionStart_ = context.readsTransactionStart;
  if (auto* write = std::get_if<BoundWrite>(&statement)) {
    target_ = std::move(write->target);
    if (context.asOf) requireBackdatable(*session.transaction().catalog().latest(), *target_);
    const bool writesDynamicColumns =
        std::ranges::count(target_->values, dynamicValuesColumn, &ColumnSlot::column) > 0;
    if (writesDynamicColumns && !target_->table->hasDynamicColumns())
      tableLackingDynamicColumns_ = target_->table.get();
    plan_ = planStatement(context, version, write->source, slotsOf(*target_), options);

  } else {
    const auto& query = std::get<BoundQuery>(statement);
    plan_ = planStatement(context, version, query.root, query.slots, options);
    const SlotLayout layout = layoutOf(*plan_.root);
    for (const SlotId slot : query.slots) positions_.push_back(layout.positionOf(slot));
    batch_.columns.resize(positions_.size());
  }
  execution_.emplace(plan_, context_);
  if (target_) writer_.emplace(context.catalog, *target_, *plan_.root, context_);
  needsSnapshot_ = !plan_.initPlans.empty() || !readsOneRowAtMost(*plan_.root) ||
                   (writer_ && writer_->readsTarget());
  readsTtlTable_ = std::ranges::any_of(
      context_.readStores, [](const auto& each) { return each.second.table->ttl.has_value(); });
  context_.run.parameters.resize(context.parameterCount);
}

bool CompiledStatement::isCurrent(const CatalogVersion& version) const {
  return version.catalog.versionNumber() == catalogVersion_ && !needsReplanning(plan_, version) &&
         !holdsRows_ && session_.variables().hasBinding(*binding_) &&
         session_.isReadOnly() == isReadOnly_ &&
         session_.transaction().mayUseIndexes() == mayUseIndexes_;
}

bool CompiledStatement::readsOneRow() const {
  return plan_.initPlans.empty() && readsOneRowAtMost(*plan_.root);
}

bool CompiledStatement::suits(std::span<const TypedValue> binds) const {
  return std::ranges::equal(
      binds, parameterTypes_, [](const TypedValue& bind, const DataType& type) {
        return (bind.type.id == type.id && bind.type.element == type.element &&
                bind.type.domain == type.domain) ||
               bind.type.isNull();
      });
}

void CompiledStatement::prepareRun(ReadPoint point, std::span<const TypedValue> binds,
                                   const Cancellation& cancellation) {
  for (std::size_t i = 0; i < binds.size(); ++i) context_.run.parameters[i] = binds[i].value;
  context_.run.statementTime = session_.transaction().time();
  if (readsTransactionStart_) context_.run.transactionStart = session_.block().startTime();
  // A row that has been seen to expire must not return after a crash.
  constexpr std::int64_t maxClockLag = 1000;
  if (readsTtlTable_) session_.engine().catalogManager().clock().storeIfBehind(maxClockLag);
  ++context_.run.number;
  context_.cancellation = &cancellation;
  context_.point = std::move(point);
}

Outcome CompiledStatement::runQuery() {
  absl::Cleanup closeOnError = [&] { close(); };
  execution_->prepare();
  execution_->root().open();
  // A query with no snapshot must do its single read now, so that it cannot see later writes.
  firstBatch_ = pull();
  std::move(closeOnError).Cancel();
  return {.result = this, .count = -1};
}

Outcome CompiledStatement::runWrite(const ReadPoint& targetPoint) {
  const absl::Cleanup closeAtEnd = [&] { close(); };
  fillSequenceParameters();
  execution_->prepare();
  execution_->root().open();
  RowBuffer returned;
  Outcome outcome{.count = writer_->write(execution_->root(), targetPoint, returned)};
  if (target_->returning) {
    outcome.result = &stored_.emplace(columns_);
    stored_->rows() = std::move(returned);
  }
  return outcome;
}

Outcome CompiledStatement::explain() {
  context_.isExplaining = true;
  const absl::Cleanup closeAtEnd = [&] {
    close();
    context_.isExplaining = false;
  };
  // Init plans must run, because their values choose access paths just as parameters do.
  execution_->prepare();
  Explanation explanation = bennu::explain(plan_, *context_.point.version, context_.run);
  if (target_) explanation.lines.push_back({describeWrite(*target_)});
  addEstimatedPlan(stored_.emplace(explainColumns(false)).rows(), explanation);
  return {.result = &*stored_, .count = -1};
}

Outcome CompiledStatement::analyze() {
  const absl::Cleanup closeAtEnd = [&] { close(); };
  for (auto& [node, profile] : profile_) profile.reset();
  const ReadPoint point = context_.point;
  NodeProfile writing;
  if (target_) {
    const ProfileTimer timer(&writing);
    writing.rows = runWrite(point).count;
  } else {
    execution_->prepare();
    execution_->root().open();
    while (execution_->root().next()) context_.cancellation->check();
    execution_->root().close();
  }
  // The counts of skipped chunks would reveal the bounds of other tenants' values.
  if (!context_.tenant.empty()) {
    for (auto& [node, profile] : profile_)
      profile.scan.chunksSkipped = profile.scan.chunksFromSegments = profile.scan.chunksFromRows =
          profile.scan.rowGroupsSkipped = profile.scan.rowGroupsRead = 0;
  }
  Explanation explanation = bennu::explain(plan_, *point.version, context_.run, &profile_);
  if (target_) explanation.lines.push_back({describeWrite(*target_), &writing});
  addMeasuredPlan(stored_.emplace(explainColumns(true)).rows(), explanation);
  return {.result = &*stored_, .count = -1};
}

void CompiledStatement::fillSequenceParameters() {
  for (const auto& [parameter, value] : sequenceParameters_)
    context_.run.parameters[parameter] = evaluateOnce(value, context_.run);
}

const Batch* CompiledStatement::pull() {
  const Batch* batch = execution_->root().next();
  if (!batch) return nullptr;
  for (std::size_t i = 0; i < positions_.size(); ++i)
    batch_.columns[i] = batch->columns[positions_[i]];
  batch_.size = batch->size;
  return &batch_;
}

const Batch* CompiledStatement::next() {
  if (firstBatch_) return *std::exchange(firstBatch_, std::nullopt);
  context_.cancellation->check();
  return pull();
}

void CompiledStatement::close() noexcept {
  execution_->close();
  firstBatch_.reset();
  context_.point = {};
}

}  // namespace bennu
