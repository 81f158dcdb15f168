#include "storage/table/standalone_change.h"

namespace bennu {

StandaloneChange::StandaloneChange(const BuildResources& resources,
                                   absl::FunctionRef<void(SchemaChange&)> edit)
    : lockScope_(resources.locks), transaction_(resources.catalogManager, resources.locks) {
  while (!transaction_.hasChanges()) {
    try {
      SchemaChange change(transaction_, SchemaChange::Writers::Continue);
      edit(change);
      change.apply();
    } catch (const StatementRestart&) {
      transaction_.rollback();
    }
  }
  transaction_.addLatches(latches_);
  latches_.acquire();
}

void StandaloneChange::publish() {
  Ingestion none(transaction_.manager().storage());
  publish(none);
}

void StandaloneChange::publish(Ingestion& rows) {
  transaction_.publish(batch_, [&] {
    if (transaction_.hasDurableChanges()) rows.commit(batch_);
  });
  latches_.release();
  (void)transaction_.finishCommit();
}

}  // namespace bennu
