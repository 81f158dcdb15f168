#pragma once

#include <absl/functional/function_ref.h>

#include "storage/kv/ingestion.h"
#include "storage/table/build_resources.h"
#include "storage/table/schema_change.h"

namespace bennu {

// A change to the catalog that commits by itself, apart from any transaction of its connection. The
// writers of its tables continue, unless it excludes them.
class StandaloneChange {
 public:
  // Calls `edit`, again after each restart, and then latches the tables that it has changed. The
  // locks that it takes are held until this object is destroyed.
  StandaloneChange(const BuildResources& resources, absl::FunctionRef<void(SchemaChange&)> edit);

  // Returns the batch for writes to stores that must be atomic with the change.
  [[nodiscard]] WriteBatch& batch() { return batch_; }
  [[nodiscard]] CatalogTransaction& transaction() { return transaction_; }

  // Makes the change durable and visible, together with `rows` if there are any.
  void publish();
  void publish(Ingestion& rows);

 private:
  LockOwner::Scope lockScope_;
  CatalogTransaction transaction_;
  TableLatches latches_;
  WriteBatch batch_;
};

}  // namespace bennu
