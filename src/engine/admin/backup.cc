#include "storage/integrity/backup.h"

#include "engine/admin/admin.h"

namespace bennu {

void execute(const CommandContext& context, const ast::Backup& backup) {
  context.requireNoTenant(backup.position, "make a backup");
  if (context.session.settings().asOf)
    failAt(backup.position, ErrorCode::NotSupported,
           "BACKUP copies the present, so it cannot run with CurrentSCN. To save a table as it was "
           "then, use COPY ... TO.");
  backUp(*context.session.engine().catalogManager().source(),
         context.evaluatePath(backup.folder, "BACKUP TO"), context.cancellation);
}

}  // namespace bennu
