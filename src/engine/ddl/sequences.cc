// CREATE SEQUENCE and DROP SEQUENCE.

#include "storage/catalog/sequences.h"

#include <optional>

#include "engine/ddl/ddl.h"
#include "engine/ddl/sequences.h"
#include "sql/parser/parser.h"

namespace bennu {
namespace {

std::optional<std::int64_t> numberOf(const CommandContext& context,
                                     const std::optional<ast::Expression>& written,
                                     const char* clause) {
  if (!written) return std::nullopt;
  const Column target{.name = clause, .type = TypeId::BigInt};
  const Value value =
      context.evaluate(*written, ErrorCode::ValueNotConstant, clause, &target).value;
  if (value.isNull())
    failAt(written->position, ErrorCode::TypeMismatch, "{} needs a whole number, not NULL.",
           clause);
  return value.as<std::int64_t>();
}

// `schema` is the schema of the unqualified names in the expression.
bool usesSequence(const ast::Expression& expression, const std::string& schema,
                  const QualifiedName& sequence) {
  const auto* value = expression.as<ast::SequenceValue>();
  if (value &&
      sequence == QualifiedName{value->sequence.schema.value_or(schema), value->sequence.name.text})
    return true;
  return std::ranges::any_of(expression.arguments, [&](const ast::Expression& argument) {
    return usesSequence(argument, schema, sequence);
  });
}

}  // namespace

SequenceRecord defineSequence(const CommandContext& context, SequenceRecord sequence,
                              const ast::SequenceOptions& options, Position at) {
  sequence.cycles = options.cycles;
  sequence.increment =
      numberOf(context, options.increment, "INCREMENT BY").value_or(sequence.increment);
  sequence.lowest = numberOf(context, options.lowest, "MINVALUE").value_or(sequence.lowest);
  sequence.highest = numberOf(context, options.highest, "MAXVALUE").value_or(sequence.highest);
  sequence.cacheSize = numberOf(context, options.cacheSize, "CACHE").value_or(sequence.cacheSize);
  if (sequence.increment == 0) failAt(at, ErrorCode::ZeroIncrement, "INCREMENT BY cannot be 0.");
  if (sequence.cacheSize < 0)
    failAt(at, ErrorCode::ArgumentOutOfRange, "CACHE cannot be negative.");
  if (sequence.lowest > sequence.highest)
    failAt(at, ErrorCode::MinimumAboveMaximum, "MINVALUE is above MAXVALUE.");

  const auto isWithinLimits = [&](std::int64_t value) {
    return sequence.lowest <= value && value <= sequence.highest;
  };
  const std::int64_t firstLimit = sequence.increment > 0 ? sequence.lowest : sequence.highest;
  sequence.start =
      numberOf(context, options.start, "START WITH").value_or(isWithinLimits(1) ? 1 : firstLimit);
  if (!isWithinLimits(sequence.start))
    failAt(at, ErrorCode::StartOutsideLimits, "START WITH is not from MINVALUE to MAXVALUE.");
  sequence.unreserved = {sequence.start};

  return sequence;
}

void execute(const CommandContext& context, const ast::CreateSequence& create) {
  SchemaChange change = context.beginChange();
  const Position at = create.name.name.position;
  const SequenceRecord sequence =
      defineSequence(context, {.name = context.ownedName(create.name)}, create.options, at);
  if (context.transaction().catalogManager().sequences().find(change.catalog(), sequence.name)) {
    if (create.ifNotExists) return;
    failAt(at, ErrorCode::SequenceExists, "There is already a sequence {}.",
           sequence.name.name.toSql());
  }
  change.putSequence(sequence);
  context.apply(change);
}

void execute(const CommandContext& context, const ast::DropSequence& drop) {
  SchemaChange change = context.beginChange();
  const Position at = drop.name.name.position;
  const OwnedName name = context.ownedName(drop.name);
  if (!context.transaction().catalogManager().sequences().find(change.catalog(), name)) {
    if (drop.ifExists) return;
    failAt(at, ErrorCode::SequenceNotFound, "{} no sequence {}.",
           name.tenant.empty() ? "There is" : "This tenant has", name.name.toSql());
  }
  for (const auto& [tableName, table] : change.catalog().tables()) {
    for (const Column& column : table->columns) {
      if (column.identity && column.identity->sequence == name)
        failAt(at, ErrorCode::ChangeNotAllowed, "{} belongs to the identity column {} of {}.",
               name.name.toSql(), quoteIfNeeded(column.name), tableName.toSql());
      if (name.tenant.empty() && column.hasDefaultExpression() &&
          usesSequence(parseExpression(column.writtenDefault->expression),
                       column.writtenDefault->schema, name.name))
        failAt(at, ErrorCode::ChangeNotAllowed,
               "The default of {} in {} uses {}. Drop that default first.",
               quoteIfNeeded(column.name), tableName.toSql(), name.name.toSql());
    }
  }
  change.removeSequence(name);
  context.apply(change);
}

}  // namespace bennu
