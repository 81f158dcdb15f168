#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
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

// Adds the rows of a table that tells what the database is doing.
using AddActivityRows = std::function<void(SystemTable table, NamedRows& rows)>;

// What a tree of operators shares. The references are fixed, and the rest is set before each run.
struct ExecutionContext {
  WorkerPool& pool;
  MemoryBudget& memory;
  std::size_t cacheBytes = 0;
  Transaction& transaction;  // Only for open(): a result outlives its transaction.

  Profile* profile = nullptr;  // Set for EXPLAIN ANALYZE, before the operators are built.

  RunValues run;
  ReadPoint point;
  const Cancellation* cancellation = nullptr;

  std::filesystem::path spillDirectory;
  std::string tenant;
  AddActivityRows addActivityRows;
  std::function<std::unique_ptr<Source>()> makeSuppliedRows;  // For a plan that has a Feed.
  std::map<std::uint32_t, Materialized*> materialized;
  std::map<std::uint32_t, const RowSpool*> workTables;  // Of each recursion.

  // Operators that open an input only when rows are asked for set `opensLate`, and the views of
  // all the stores that the tree reads are then pinned before the run.
  struct ReadStore {
    const Table* table = nullptr;
    const RowLayout* layout = nullptr;
    std::optional<StoreView> pinned;
  };
  std::map<StoreId, ReadStore> readStores;
  bool opensLate = false;

  [[nodiscard]] StoreView view(const ReadStore& store) const {
    return store.pinned ? *store.pinned : transaction.view(*store.table, *store.layout, point);
  }
  [[nodiscard]] const ReadStore& willRead(const Table& table, const RowLayout& layout) {
    return readStores.try_emplace(layout.store, &table, &layout).first->second;
  }
};

// Produces rows a batch at a time. It is built once, and opened and closed for each run, so that a
// prepared statement reuses its memory.
class Operator {
 public:
  virtual ~Operator() = default;

  // Pins what the run will read. It reads no rows.
  virtual void open() = 0;
  // At least one row, valid until the next call; or null at the end.
  virtual const Batch* next() = 0;
  // Stops any work on other threads, and lets go of the run. It may come at any point, and twice.
  virtual void close() noexcept = 0;
};

using OperatorPtr = std::unique_ptr<Operator>;

}  // namespace bennu
