#include "engine/ddl/defaults.h"

#include "base/schema/postgres_names.h"
#include "base/types/value_text.h"
#include "engine/ddl/sequences.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/sequence_calls.h"
#include "sql/parser/sql_names.h"

namespace bennu {

DefaultKind setDefault(const CommandContext& context, Column& column,
                       const ast::Expression& written, const std::string& text) {
  constexpr std::string_view what = "A DEFAULT";
  if (written.holdsSubquery())
    failAt(written.position, ErrorCode::DefaultNotConstant, "A DEFAULT cannot hold a subquery.");
  const CatalogVersionPtr version = context.transaction().catalog().latest();
  BindContext binding = context.bindContext(version->catalog);
  SequenceCalls sequenceCalls;
  const ExprPtr bound =
      bindRowless(binding, written, ErrorCode::DefaultNotConstant, what, &sequenceCalls);
  column.defaultText = text;

  // The values of parameters exist only now, so an expression that has any must be a constant.
  if (sequenceCalls.empty() && (dependsOnRowAlone(*bound) || !context.binds.empty())) {
    const Value value =
        context.evaluate(written, ErrorCode::DefaultNotConstant, what, &column).value;
    if (!context.binds.empty()) column.defaultText = sqlLiteral(value, column.type);
    column.writtenDefault = value.isIdenticalTo(column.defaultValue)
                                ? std::nullopt
                                : std::optional(WrittenDefault{value});
    return DefaultKind::Constant;
  }
  if (!context.binds.empty())
    failAt(written.position, ErrorCode::DefaultNotConstant,
           "A DEFAULT that calls a sequence cannot be defined by a statement that has parameters.");
  (void)Typing(binding, written.position).assign(bound, column);
  column.writtenDefault = {
      .expression = text, .schema = context.schema(), .dialect = binding.dialect};
  return bound->isFixed() ? DefaultKind::PerStatement : DefaultKind::PerRow;
}

void dropDefault(Column& column) {
  column.defaultText.clear();
  column.writtenDefault =
      column.defaultValue.isNull() ? std::nullopt : std::optional(WrittenDefault());
}

void addIdentity(const CommandContext& context, SchemaChange& change, const Table& table,
                 Column& column, const ast::Identity& identity, Position at) {
  if (!column.type.isIntegral())
    failAt(at, ErrorCode::TypeMismatch,
           "The identity column {} must be of an integer type, not {}.", quoteIfNeeded(column.name),
           column.type.name());
  const std::string stem =
      postgres::joinNames(std::array<std::string, 3>{table.name.name, column.name, "SEQ"});
  OwnedName name{
      "", {table.name.schema, identity.options.name ? identity.options.name->name.text : stem}};
  for (int number = 1;
       context.transaction().catalogManager().sequences().find(change.catalog(), name); ++number)
    name.name.name = stem + std::to_string(number);
  change.putSequence(defineSequence(context, {.name = name, .cacheSize = reservedAtOnce},
                                    identity.options, at, column.type),
                     table.temporary.has_value());
  if (!table.details.owner.empty() && !table.temporary)
    change.setDetailsOfSequence(name, {.owner = table.details.owner});

  column.identity = {name, identity.isAlways, identity.isSerial && context.session.isPostgres()};
  column.isNullable = false;
  column.defaultText = "NEXT VALUE FOR " + sqlName(name.name);
  column.writtenDefault = {.expression = column.defaultText};
}

void dropIdentity(SchemaChange& change, Column& column) {
  if (!column.identity) return;
  change.removeSequence(column.identity->sequence);
  column.identity.reset();
  dropDefault(column);
}

void restartIdentities(const CommandContext& context, SchemaChange& change, const Table& table) {
  for (const Column& column : table.columns) {
    if (!column.identity) continue;
    SequenceRecord record = context.transaction()
                                .catalogManager()
                                .sequences()
                                .resolve(change.catalog(), column.identity->sequence)
                                ->record();
    record.unreserved = {record.start};
    record.isCalled = false;
    change.putSequence(std::move(record), table.temporary.has_value());
  }
}

}  // namespace bennu
