#include "storage/integrity/backup.h"

#include "engine/statement/command_context.h"

namespace bennu {

void execute(const DefinitionContext& context, const ast::Backup& backup) {
  context.requireNoTenant(backup.position, "make a backup");
  backUp(context.session.engine().tables(), context.evaluatePath(backup.folder, "BACKUP TO"),
         context.cancellation);
}

}  // namespace bennu
