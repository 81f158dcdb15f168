
#include "execution/executor/operators.h"
#include "execution/pipeline/steps.h"
#include "sql/physical/row_counts.h"
#include "storage/codec/row_key.h"
#include "storage/constraints/reference_values.h"

namespace bennu {
namespace {

// Locks the stored rows that the rows of its input stand for, and passes on those that it has
// locked. It locks no more than the limit above it will take.
class LockRows final : public Operator {
 public:
  LockRows(const plan::Limit& plan, OperatorPtr input, ExecutionContext& context)
      : plan_(plan),
        locking_(*plan.locking),
        input_(std::move(input)),
        context_(context),
        layout_(layoutOf(*plan.input)) {
    if (context.lockingOperators++ == 0) context.lockingMutex = std::make_unique<std::mutex>();
  }

  void open() override {
    left_ = countsOf(plan_.limitOffset, context_.run).end();
    if (!context_.isExplaining) {
      const std::scoped_lock turn(*context_.lockingMutex);
      for (const RowLocking::Target& target : locking_.targets)
        context_.transaction.lockForWriting(*target.table, context_.point);
    }
    input_->open();
  }

  const Batch* next() override {
    if (context_.isExplaining) return input_->next();
    bool mustRestart = false;
    while (const Batch* batch = left_ > 0 ? input_->next() : nullptr) {
      const std::scoped_lock turn(*context_.lockingMutex);
      kept_.clear();
      if (locking_.wait == LockWait::Skip) {
        for (RowIndex row = 0; row < batch->size && kept_.size() < left_; ++row)
          keepIfFree(*batch, row);
      } else {
        const Selection rows = allRows(std::min<std::uint64_t>(batch->size, left_));
        kept_.assign(rows.begin(), rows.end());
        mustRestart |= !lock(*batch, kept_);
      }
      left_ -= kept_.size();
      // The rest of the rows are locked before a restart, so that they cannot cause another.
      if (!kept_.empty() && !mustRestart)
        return kept_.size() == batch->size ? batch : &select(*batch);
    }
    if (mustRestart) throw StatementRestart();
    return nullptr;
  }

  void close() noexcept override { input_->close(); }

 private:
  // A row that has changed since the statement began was locked meanwhile, so it is skipped too.
  void keepIfFree(const Batch& batch, RowIndex row) {
    LockOwner& locks = context_.transaction.locks();
    const LockOwner::Mark mark = locks.mark();
    lock(batch, {&row, 1}) ? kept_.push_back(row) : locks.releaseTo(mark);
  }

  // Returns false if a row has changed since it was read, or is locked and to be skipped.
  bool lock(const Batch& batch, Selection rows) {
    Transaction& transaction = context_.transaction;
    bool areUnchanged = true;
    for (const auto& [table, slots] : locking_.targets) {
      Arena bytes;
      std::vector<std::string_view> keys;
      std::vector<LockKey> locks;
      for (const RowIndex row : rows) {
        key_.start(table->layout);
        for (std::size_t i = 0; i < slots.size(); ++i)
          key_.add(table->layout.key[i], batch.columns[layout_.positionOf(slots[i])], row);
        locks.push_back(lock_keys::ofRow(table->id, keys.emplace_back(bytes.copy(key_.finish()))));
      }
      if (locking_.keepsChildrenOut) addReferenceLocks(*table, keys, locks);
      if (locking_.wait == LockWait::Wait) {
        transaction.locks().acquireAll(locks, locking_.mode, {"a row of", table->name});
      } else if (!transaction.locks().tryAcquireAll(locks, locking_.mode)) {
        if (locking_.wait == LockWait::Skip) return false;
        fail(ErrorCode::LockNotAvailable,
             "Another transaction has locked a row of {}, and the query says NOWAIT.",
             table->name.toSql());
      }
      areUnchanged &= transaction.areRowsUnchanged(*table, *context_.point.version,
                                                   *context_.point.snapshot, keys);
    }
    return areUnchanged;
  }

  // A transaction that adds a child locks the values that it refers to, and not its parent's row.
  void addReferenceLocks(const Table& table, std::span<const std::string_view> keys,
                         std::vector<LockKey>& locks) const {
    const std::vector<Catalog::Reference> references =
        context_.point.version->catalog.referencesTo(table.id);
    if (references.empty()) return;
    context_.transaction.viewOfLatest(table, table.layout, context_.point)
        .findAll(keys, [&](std::size_t i, std::string_view /*stored*/, std::string_view row) {
          if (row.empty()) return;
          for (const auto& [child, key] : references) {
            const ReferenceValues values =
                referenceValuesOf(table, key->parentColumns, keys[i], row);
            if (values.nulls == 0) locks.push_back(lock_keys::ofReference(key->id, values.bytes));
          }
        });
  }

  const Batch& select(const Batch& batch) {
    indexes_.resize(batch.columns.size());
    selected_.columns.clear();
    for (std::size_t i = 0; i < batch.columns.size(); ++i)
      selected_.columns.push_back(batch.columns[i].select(kept_, indexes_[i]));
    selected_.size = kept_.size();
    return selected_;
  }

  const plan::Limit& plan_;
  const RowLocking& locking_;
  OperatorPtr input_;
  ExecutionContext& context_;
  SlotLayout layout_;
  RowKeyBuilder key_;
  std::uint64_t left_ = 0;
  std::vector<RowIndex> kept_;
  std::vector<std::vector<RowIndex>> indexes_;
  Batch selected_;
};

}  // namespace

OperatorPtr makeLockRows(const plan::Limit& limit, OperatorPtr input, ExecutionContext& context) {
  return std::make_unique<LockRows>(limit, std::move(input), context);
}

}  // namespace bennu
