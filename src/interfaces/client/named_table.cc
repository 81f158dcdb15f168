#include "interfaces/client/named_table.h"

#include <re2/re2.h>

#include "base/schema/outside_names.h"
#include "base/schema/postgres_names.h"
#include "interfaces/client/statement_state.h"
#include "sql/binder/name_resolution.h"
#include "sql/parser/sql_names.h"

namespace bennu::detail {

NamedTable findNamedTable(Session& session, std::string_view schema, std::string_view name) {
  const Dialect dialect = session.settings().dialect;
  const CatalogVersionPtr version = session.transaction().version();
  const BindContext context = session.bindContext(version->catalog, {});
  const auto lookUp = [&](const std::string& storedSchema, const std::string& stored) {
    ast::TableName written{.name = {stored}};
    if (!storedSchema.empty())
      written.schema = session.isPostgres() && storedSchema == "PUBLIC" ? "" : storedSchema;
    return NamedTable{
        written, sqlName({storedSchema, stored}, dialect),
        findRelation(context.catalog, {context.owner, context.qualify(written)}).has_value()};
  };
  const auto exactly = [&](std::string_view text) {
    return session.isPostgres() ? postgres::swapCase(text) : std::string(text);
  };
  if (storedNameOf(name, dialect).empty())
    fail(ErrorCode::TableNotFound, "The name of the table is empty.");
  const std::string foldedSchema = storedNameOf(schema, dialect);
  for (const std::string& candidate : {exactly(schema), foldedSchema}) {
    if (NamedTable exact = lookUp(candidate, exactly(name)); exact.exists) return exact;
  }
  std::string before;
  std::string after;
  if (schema.empty() && RE2::FullMatch(name, R"((\pL[\pL\d_]*)\.(\pL[\pL\d_]*))", &before, &after))
    return lookUp(storedNameOf(before, dialect), storedNameOf(after, dialect));
  return lookUp(foldedSchema, storedNameOf(name, dialect));
}

std::int64_t loadRows(StatementState& copy, const std::string& target,
                      decltype(CopyStreams::openRows) open) {
  copy.prepare(fmt::format("COPY {} FROM STDIN", target));
  copy.streams().openRows = std::move(open);
  copy.run(StatementState::Expect::Count);
  return copy.outcome().count;
}

}  // namespace bennu::detail
