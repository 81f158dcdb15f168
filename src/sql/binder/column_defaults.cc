#include "sql/binder/column_defaults.h"

#include "sql/binder/definer_context.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/name_resolution.h"
#include "sql/parser/parser.h"

namespace bennu {

ExprPtr bindDefault(BindContext& context, const Column& column, SequenceCalls* sequenceCalls) {
  if (!column.hasDefaultExpression()) return makeConstant(column.constantDefault(), column.type);
  const WrittenDefault& written = *column.writtenDefault;
  const DefinerContext definer(context, written.dialect, written.schema);
  const ExprPtr value = bindRowless(context, parseExpression(written.expression, written.dialect),
                                    ErrorCode::DefaultNotConstant, "A DEFAULT", sequenceCalls);
  return Typing(context, {}).assign(value, column);
}

bool asksForDefault(const ast::Expression& value, const Table& table) {
  const auto* word = value.as<ast::ColumnName>();
  return word && word->qualifiers.empty() && !word->name.isQuoted && word->name.text == "DEFAULT" &&
         !findColumn(table, *word);
}

std::vector<ColumnId> addDefaults(BindContext& context, const ResolvedTable& resolved,
                                  ColumnValues& values, SequenceCalls& sequenceCalls) {
  std::vector<ColumnId> added;
  for (const Column& column : resolved.stored->columns) {
    if (!column.writtenDefault || values.contains(column.id) || resolved.fixed.contains(column.id))
      continue;
    values[column.id] = bindDefault(context, column, &sequenceCalls);
    if (!column.isKey()) added.push_back(column.id);
  }
  return added;
}

void requireAssignable(const Column& column, Position at) {
  if (!column.identity || !column.identity->isAlways) return;
  failAt(
      at, ErrorCode::GeneratedAlways,
      "{} is GENERATED ALWAYS, and takes only DEFAULT. An INSERT can say OVERRIDING SYSTEM VALUE.",
      quoteIfNeeded(column.name));
}

}  // namespace bennu
