#include "engine/commands/transaction_commands.h"

#include <absl/cleanup/cleanup.h>

#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"
#include "sql/introspection/constraint_listing.h"
#include "storage/dml/reference_checks.h"

namespace bennu {
namespace {

void finishTransaction(const CommandContext& context, const ast::TransactionControl& control) {
  TransactionBlock& block = context.session.block();
  if (control.chains && block.status() == TransactionStatus::Idle)
    fail(ErrorCode::NoTransaction, "AND CHAIN needs a transaction to end.");
  const TransactionMode mode{context.transaction().isolation(), block.isReadOnly()};
  control.action == ast::TransactionControl::Action::Commit ? block.commit(&context.cancellation)
                                                            : block.rollback();
  if (control.chains) block.begin(mode);
}

// Sets the mode of every constraint that has the name, in any table of its schema.
void chooseMode(const CommandContext& context, const ast::TableName& name, bool defers,
                ConstraintModes& modes) {
  const CatalogVersionPtr version = context.transaction().catalog().latest();
  const std::string schema = context.ownedName(name).name.schema;
  const Position at = name.name.position;
  bool isFound = false;
  for (const auto& [tableName, table] : version->catalog.tables()) {
    if (tableName.schema != schema && (name.schema || !table->temporary)) continue;
    for (const ListedConstraint& constraint : listConstraints(version->catalog, *table, "")) {
      if (constraint.name != name.name.text) continue;
      isFound = true;
      if (constraint.key && constraint.key->rules.deferral != Deferral::NotDeferrable) {
        modes.defers.set(constraint.key->id, defers);
      } else if (defers) {
        failAt(at, ErrorCode::ChangeNotAllowed, "The constraint {} is not DEFERRABLE.",
               quoteIfNeeded(constraint.name));
      }
    }
  }
  if (!isFound)
    failAt(at, ErrorCode::ConstraintNotFound, "There is no constraint {}.",
           quoteIfNeeded(name.name.text));
}

}  // namespace

void execute(const CommandContext& context, const ast::TransactionControl& control) {
  using enum ast::TransactionControl::Action;
  TransactionBlock& block = context.session.block();
  const TransactionMode mode{control.isolation, control.isReadOnly};
  switch (control.action) {
    case Begin: return block.begin(mode);
    case Commit:
    case Rollback: return finishTransaction(context, control);
    case Savepoint: return void(block.addSavepoint(control.savepoint.text));
    case RollbackTo: return block.rollBackTo(block.savepointNamed(control.savepoint.text));
    case Release:
      block.requireNotFailed();
      return block.release(block.savepointNamed(control.savepoint.text));
    case SetDefaultMode: return block.setDefaultMode(mode);
    case SetMode:
      if (!block.setMode(mode))
        context.outcome.warnings.emplace_back(
            "SET TRANSACTION has no effect outside a transaction.");
  }
}

void execute(const CommandContext& context, const ast::SetConstraints& set) {
  Transaction& transaction = context.transaction();
  context.session.block().read(context.cancellation, [&] {
    transaction.runStatement([&] {
      ConstraintModes& modes = transaction.deferredChecks().modes;
      if (set.names.empty()) modes = {.defersAll = set.defers};
      for (const ast::TableName& name : set.names) chooseMode(context, name, set.defers, modes);
      if (!set.defers) runDeferredChecks(transaction, /*isCommit=*/false);
    });
  });
}

// A reader never waits, because it reads a snapshot. So a lock has only writers to exclude.
void execute(const CommandContext& context, const ast::LockTables& lock) {
  if (context.session.block().status() == TransactionStatus::Idle &&
      context.session.settings().autoCommit)
    fail(ErrorCode::NoTransaction, "LOCK TABLE needs a transaction. Run BEGIN first.");
  context.session.block().read(context.cancellation, [&] {
    const CatalogVersionPtr version = context.transaction().catalog().latest();
    LockOwner& locks = context.transaction().locks();
    const absl::Cleanup restore = [&] {
      locks.setTimeout(context.session.variables().state()->lockTimeout);
    };
    if (!lock.waits) locks.setTimeout(std::chrono::milliseconds(1));
    for (const ast::TableName& name : lock.tables) {
      const TablePtr table =
          resolveTableOrView(context.bindContext(version->catalog), name,
                             lock.excludesWriters ? privileges::update : privileges::select);
      if (!lock.excludesWriters) continue;
      context.session.requireWritable();
      context.requireNoTenant(name.name.position, "lock a table");
      locks.acquire(
          lock_keys::ofWriters(storedTableOf(version->catalog, table, name.name.position)->id),
          LockMode::Exclusive, {"the table", table->name});
    }
  });
}

}  // namespace bennu
