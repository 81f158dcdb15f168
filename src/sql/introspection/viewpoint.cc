#include "sql/introspection/viewpoint.h"

#include <re2/re2.h>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/types/postgres_text.h"
#include "sql/parser/parser.h"

namespace bennu::introspection {

std::vector<std::string> splitName(std::string_view sql) {
  static const LazyRE2 part = {R"re(\s*((?:"[^"]*")+|[^\s."]+)\s*(\.|$))re"};
  std::vector<std::string> parts;
  std::string_view rest = sql;
  for (std::string_view separator = "."; !separator.empty();) {
    std::string_view spelling;
    if (!RE2::Consume(&rest, *part, &spelling, &separator))
      fail(ErrorCode::Syntax, "Syntax error: '{}' is not a name.", text::excerpt(sql));
    parts.push_back(foldName(spelling, Dialect::Postgres));
  }
  if (parts.size() > 1 && parts[parts.size() - 2] == "PUBLIC") parts[parts.size() - 2].clear();
  return parts;
}

const Objects& Viewpoint::objects() const {
  std::call_once(isListed, [&] { listed.emplace(catalog, sequences, tenant, principal.user); });
  return *listed;
}

const Class* Viewpoint::findClassNamed(std::string_view sql) const {
  const std::vector<std::string> parts = splitName(sql);
  if (parts.size() > 1) return objects().findClass({parts[parts.size() - 2], parts.back()});
  const Class* found = objects().findClass({std::string(temporarySchema), parts[0]});
  for (const std::string& schema : searchPath) {
    if (!found) found = objects().findClass({schema, parts[0]});
  }
  return found;
}

bool Viewpoint::isVisible(const Class& entry) const {
  const std::string stored = postgres::swapCase(entry.name);
  const Class* found = objects().findClass({std::string(temporarySchema), stored});
  for (const std::string& schema : searchPath) {
    if (!found) found = objects().findClass({schema, stored});
  }
  return found && found->schema == entry.schema;
}

std::string Viewpoint::sqlNameOf(const Class& entry) const {
  return (isVisible(entry) ? "" : postgres::quoteIdentifier(entry.schema->name) + '.') +
         postgres::quoteIdentifier(entry.name);
}

void Viewpoint::requirePrivilege(const Sequence& sequence, Privileges wanted) const {
  if ((principal.privilegesOn(catalog.detailsOfSequence(sequence.name())) & wanted) == 0)
    fail(ErrorCode::NotPrivileged, "The user {} has no privilege for this on the sequence {}.",
         principal.user, sequence.name().name.toSql());
}

}  // namespace bennu::introspection
