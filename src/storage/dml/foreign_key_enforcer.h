#pragma once

#include <map>
#include <memory>
#include <vector>

#include "storage/dml/reassigned_rows.h"
#include "storage/dml/reference_queue.h"
#include "storage/dml/row_change.h"
#include "storage/txn/transaction.h"

namespace bennu {

// Enforces the foreign keys that one statement's changes affect. It collects the changes, and acts
// only when the statement ends, so a row may refer to one that the statement writes later.
class ForeignKeyEnforcer {
 public:
  // `now` is the time of the statement.
  ForeignKeyEnforcer(Transaction& transaction, std::int64_t now)
      : transaction_(transaction), now_(now), reassigned_(transaction.spillSpace()) {}

  // The transaction must hold the writers' lock of `table`. `cause` is the foreign key whose action
  // made the change, if any.
  void note(const Table& table, const RowChange& change, const ForeignKey* cause = nullptr);
  // Carries out the actions, and those that their changes cause in turn. Then it runs the checks,
  // or leaves them to the commit if they are deferred.
  void finish();

 private:
  using Queue = std::unique_ptr<SpillingMap>;

  void noteChild(const Table& child, const ForeignKey& key, const RowChange& change,
                 bool isOwnAction);
  void noteParent(const Table& parent, const Catalog::Reference& reference,
                  const RowChange& change);
  void addCheck(TableId child, const ForeignKey& key, reference_queue::Event event,
                std::string_view values);
  SpillingMap& opened(Queue& queue) const;
  void runActions(const PendingView& actions);

  Transaction& transaction_;
  std::int64_t now_;
  std::map<TableId, std::vector<Catalog::Reference>> referencesTo_;
  ReassignedRows reassigned_;
  Queue actions_;
  Queue checks_;
};

}  // namespace bennu
