#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/common/cancellation.h"
#include "base/common/memory_budget.h"
#include "base/common/worker_pool.h"
#include "base/expr/evaluator.h"
#include "base/types/named_rows.h"
#include "sql/physical/profile.h"
#include "storage/txn/transaction.h"

namespace bennu {

class RowSpool;
class Materialized;
class Source;

// A callback that adds the rows of a system table that reports the database's activity.
using AddActivityRows = std::function<void(SystemTable table, NamedRows& rows)>;

// The state that a tree of operators shares. The references are fixed, and the other fields are set
// before each execution.
struct ExecutionContext {
  WorkerPool& pool;
  MemoryBudget& memory;
  std::size_t cacheBytes = 0;
  // Only open() may use the transaction, because a result outlives its transaction.
  Transaction& transaction;

  Profile* profile = nullptr;  // Set for EXPLAIN ANALYZE, before the operators are built.

  RunValues run;
  ReadPoint point;
  const Cancellation* cancellation = nullptr;

  std::filesystem::path spillDirectory;
  std::string tenant;
  bool seesPipelines = false;
  AddActivityRows addActivityRows;
  // Required if the plan has a plan::SuppliedRows node.
  std::function<std::unique_ptr<Source>()> makeSuppliedRows;
  std::map<std::uint32_t, Materialized*> materialized;
  std::map<std::uint32_t, const RowSpool*> workTables;  // The work table of each recursive query.

  // A store that the tree reads. An operator that opens an input only when rows are requested sets
  // `opensLate`. The views of all the stores are then pinned before the execution begins, while the
  // transaction is still available.
  struct ReadStore {
    const Table* table = nullptr;
    const RowLayout* layout = nullptr;
    std::optional<StoreView> pinned;
  };
  std::map<StoreId, ReadStore> readStores;
  bool opensLate = false;

  // The number of operators that lock rows. They take turns, because a transaction is not
  // thread-safe.
  std::size_t lockingOperators = 0;
  std::unique_ptr<std::mutex> lockingMutex;
  bool isExplaining = false;  // If set, the plan is only being shown, so nothing is locked.

  [[nodiscard]] StoreView view(const ReadStore& store) const {
    return store.pinned ? *store.pinned : transaction.view(*store.table, *store.layout, point);
  }
  // Registers a store that an operator will read. Operators call this when they are built.
  [[nodiscard]] const ReadStore& willRead(const Table& table, const RowLayout& layout) {
    return readStores.try_emplace(layout.store, &table, &layout).first->second;
  }
};

// Produces rows a batch at a time. An operator is built once, and is opened and closed for each
// execution, so that a prepared statement reuses its memory.
class Operator {
 public:
  virtual ~Operator() = default;

  // Pins the data that the execution will read. It reads no rows.
  virtual void open() = 0;
  // Returns a batch of at least one row, which is valid until the next call. Returns null at the
  // end.
  virtual const Batch* next() = 0;
  // Stops any work on other threads, and releases what the execution holds. It may be called at any
  // point, and more than once.
  virtual void close() noexcept = 0;
};

using OperatorPtr = std::unique_ptr<Operator>;

}  // namespace bennu
