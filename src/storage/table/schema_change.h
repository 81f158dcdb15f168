#pragma once

#include <memory>
#include <optional>
#include <set>

#include "storage/table/catalog_manager.h"
#include "storage/table/catalog_transaction.h"

namespace bennu {

// One DDL statement's edit of the catalog. It works on a draft, which becomes part of the
// transaction when apply() is called.
//
// Each function locks what it changes, until the transaction ends. If another transaction has
// changed the catalog since the draft was made, taking a new lock throws StatementRestart.
class SchemaChange {
 public:
  // Says what happens to other transactions that write to a table that is being changed.
  enum class Writers : std::uint8_t {
    Continue,    // This is only possible if the change is committed at once.
    AreExcluded  // The change waits for them to end, and later ones wait for it.
  };

  // The change is dated `time`, or the current time if none is given.
  SchemaChange(CatalogTransaction& transaction, Writers writers,
               std::optional<std::int64_t> time = {});
  SchemaChange(const SchemaChange&) = delete;
  SchemaChange& operator=(const SchemaChange&) = delete;
  ~SchemaChange() = default;

  // Return the catalog version from before this change, and the one with the changes made so far.
  [[nodiscard]] const CatalogVersionPtr& before() const { return before_; }
  [[nodiscard]] CatalogVersionPtr draft() const { return draft_; }
  [[nodiscard]] const Catalog& catalog() const { return draft_->catalog; }
  // time() is the time that the change is dated. It differs from now() under CurrentSCN.
  [[nodiscard]] std::int64_t time() const { return time_; }
  [[nodiscard]] std::int64_t now() const { return transaction_.manager().clock().now(); }
  // Returns the tables that this change has added, changed or removed.
  [[nodiscard]] const std::set<TableId>& changedTables() const { return changedTables_; }

  [[nodiscard]] std::uint32_t newId();
  // Creates an empty store for `table` or for one of its indexes. Without a `placement`, it gets a
  // column family of its own if that is likely to pay.
  [[nodiscard]] StoreId newStore(const Table& table, std::optional<Placement> placement = {});

  // Locks a table's definition. A change does so early if it goes on to read the table's rows.
  void lockTable(const Table& table);
  // Works like lockTable(), and excludes the table's writers even if others may continue.
  void excludeWriters(const Table& table);
  void lockName(lock_keys::Namespace space, const OwnedName& name,
                LockMode mode = LockMode::Exclusive);

  // Sets the last DDL time of a table or view to now, and puts it in the draft.
  TablePtr put(Table table);
  // Works like put(), for a table or view that is new or has changed in a way that its readers can
  // see. Reads as of an earlier time still use the earlier definition.
  TablePtr define(Table table);
  // Works like put(), for a change that SQL cannot see. It leaves the last DDL time as it is.
  TablePtr replace(Table table);
  // Removes a table or view.
  void remove(const Table& table);
  void setSchema(const std::string& name, bool exists);
  // A null `function` removes the function.
  void setFunction(const std::string& name, std::shared_ptr<const NativeFunction> function);
  void setDetailsOfSchema(const std::string& name, ObjectDetails details);
  void setDetailsOfSequence(const OwnedName& name, ObjectDetails details);
  void putSequence(SequenceRecord record, bool isTemporary = false);
  void renameSequence(const SequencePtr& sequence, const OwnedName& name);
  void removeSequence(const OwnedName& name);
  // Makes the commit delete a range's rows. `table` must still have the range.
  void dropRowsAtCommit(const Table& table, RangeId range);

  // Makes the changes so far part of the transaction. More may follow, and before() and
  // changedTables() then refer to this point.
  void apply();

 private:
  void lock(LockKey key, LockMode mode, const LockSubject& subject);
  void lockForReplacing(const Table* before, const Table* after);
  void noteChanged(const Table& table);
  [[nodiscard]] Placement placementFor(const Table& table) const;

  CatalogTransaction& transaction_;
  Writers writers_;
  CatalogVersionPtr before_;
  // These keep the definitions that the caller has read alive.
  std::vector<CatalogVersionPtr> earlier_;
  CatalogTransaction::State state_;
  std::shared_ptr<CatalogVersion> draft_;
  std::int64_t time_;
  std::set<TableId> changedTables_;
  std::uint32_t firstNewId_ = UINT32_MAX;
};

}  // namespace bennu
