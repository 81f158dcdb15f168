// DESCRIBE and SUMMARIZE.
#pragma once

#include "engine/statement/command_context.h"
#include "engine/statement/result.h"

namespace bennu {

[[nodiscard]] std::vector<ResultColumn> describeColumnsOf(const Session& session,
                                                          const ast::Describe& describe);
[[nodiscard]] StoredResult runDescribe(const CommandContext& context,
                                       const ast::Describe& describe);

}  // namespace bennu
