#include "engine/commands/transaction_commands.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>

#include "engine/statement/property.h"
#include "sql/binder/constraint_listing.h"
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

std::chrono::milliseconds durationOf(const Property& setting) {
  const std::string text = absl::StrReplaceAll(setting.text(), {{"min", "m"}, {" ", ""}});
  const bool hasUnit = !text.empty() && absl::ascii_isalpha(text.back());
  absl::Duration time;
  if (!absl::ParseDuration(hasUnit ? text : text + "ms", &time) || time < absl::ZeroDuration() ||
      time > absl::Milliseconds(INT32_MAX))
    setting.refuse("milliseconds, or a time such as '2s'");
  return absl::ToChronoMilliseconds(absl::Ceil(time, absl::Milliseconds(1)));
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
    case Release: return block.release(block.savepointNamed(control.savepoint.text));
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

void execute(const CommandContext& context, const ast::Setting& setting) {
  const Property property(context, setting.name, &setting.value);
  if (!property.is("LOCK_TIMEOUT"))
    property.refuseHere(ErrorCode::BadProperty, "cannot be set. Only LOCK_TIMEOUT can");
  const bool isDefault = property.word() == "DEFAULT";
  context.session.block().setLockTimeout(
      isDefault ? std::nullopt : std::optional(durationOf(property)), setting.isLocal);
}

}  // namespace bennu
