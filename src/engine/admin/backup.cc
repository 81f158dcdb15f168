#include "storage/integrity/backup.h"

#include "engine/admin/admin.h"

namespace bennu {

void execute(const CommandContext& context, const ast::Backup& backup) {
  context.requireNoTenant(backup.position, "make a backup");
  backUp(context.session.engine().catalogManager(),
         context.evaluatePath(backup.folder, "BACKUP TO"), context.cancellation);
}

}  // namespace bennu
