// The SHOW statements, and the lists that they share with DatabaseMetaData.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "base/types/named_rows.h"
#include "engine/statement/command_context.h"
#include "storage/catalog/listing.h"

namespace bennu {

// These return the columns of JDBC's getTables and getSchemas, with the rows in JDBC's order.
// `isWanted` is also asked about the schema that has no name.
[[nodiscard]] NamedRows listTables(std::vector<Relation> relations);
[[nodiscard]] NamedRows listSchemas(const Catalog& catalog, const std::string& tenant,
                                    const std::function<bool(std::string_view)>& isWanted);
[[nodiscard]] StoredResult resultOf(NamedRows rows);

[[nodiscard]] std::vector<ResultColumn> showColumns(const ast::Show& show);
[[nodiscard]] StoredResult runShow(const CommandContext& context, const ast::Show& show);

}  // namespace bennu
