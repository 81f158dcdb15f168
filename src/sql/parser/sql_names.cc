#include "sql/parser/sql_names.h"

#include "sql/parser/parser.h"

namespace bennu {

std::string sqlName(const QualifiedName& name) {
  return (name.schema.empty() ? "" : formatName(name.schema) + '.') + formatName(name.name);
}

std::string formatColumn(const Table& table, const Column& column) {
  const bool isPlain = column.isKey() || column.family == table.options.defaultFamily;
  return (isPlain ? "" : formatName(column.family) + '.') + formatName(column.name);
}

}  // namespace bennu
