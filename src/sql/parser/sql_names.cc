#include "sql/parser/sql_names.h"

#include "sql/parser/parser.h"

namespace bennu {

std::string sqlName(const QualifiedName& name, Dialect dialect) {
  return (name.schema.empty() ? "" : formatName(name.schema, dialect) + '.') +
         formatName(name.name, dialect);
}

std::string formatColumn(const Table& table, const Column& column, Dialect dialect) {
  const bool isPlain = column.isKey() || column.family == table.options.defaultFamily;
  return (isPlain ? "" : formatName(column.family, dialect) + '.') +
         formatName(column.name, dialect);
}

}  // namespace bennu
