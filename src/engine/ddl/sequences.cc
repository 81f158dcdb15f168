// CREATE, ALTER and DROP SEQUENCE.

#include "storage/catalog/sequences.h"

#include <optional>

#include "base/common/postgres_states.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/defaults.h"
#include "engine/ddl/sequences.h"
#include "sql/binder/name_resolution.h"
#include "sql/introspection/definitions.h"
#include "sql/parser/parser.h"
#include "sql/parser/sql_names.h"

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

bool takesValuesFrom(const Column& column, const OwnedName& sequence) {
  return sequence.tenant.empty() &&
         std::ranges::any_of(
             introspection::sequencesInDefault(column), [&](const std::vector<std::string>& name) {
               return sequence.name ==
                      QualifiedName{name.size() > 1 ? name.front() : column.writtenDefault->schema,
                                    name.back()};
             });
}

bool ownsSequence(const Column& column, const OwnedName& sequence) {
  return column.identity && column.identity->sequence == sequence;
}

// Lets `edit` change each column that owns the sequence or takes its values.
void editColumnsUsing(SchemaChange& change, const OwnedName& sequence,
                      const std::function<void(const Table&, Column&)>& edit) {
  const auto uses = [&](const Column& column) {
    return ownsSequence(column, sequence) || takesValuesFrom(column, sequence);
  };
  const auto tables = change.catalog().tables();
  for (const auto& [name, before] : tables) {
    if (std::ranges::none_of(before->columns, uses)) continue;
    Table table = *before;
    for (Column& column : table.columns) {
      if (uses(column)) edit(table, column);
    }
    change.put(std::move(table));
  }
}

void setOwningColumn(const CommandContext& context, SchemaChange& change, const OwnedName& sequence,
                     const ast::ColumnName& owner) {
  const Position at = owner.name.position;
  editColumnsUsing(change, sequence, [&](const Table& /*table*/, Column& column) {
    if (!ownsSequence(column, sequence)) return;
    if (!column.identity->isSerial)
      failAt(at, ErrorCode::NotSupported,
             "The sequence of an identity column cannot have another owner.");
    column.identity.reset();
  });
  if (owner.qualifiers.empty() && owner.name.text == "NONE") return;
  if (owner.qualifiers.empty())
    failAt(at, ErrorCode::Syntax, "Syntax error: write OWNED BY table.column, or OWNED BY NONE.");
  const std::optional<std::string> schema =
      owner.qualifiers.size() > 1 ? std::optional(owner.qualifiers.front()) : std::nullopt;
  Table table = context.tableToAlter(change.catalog(), {schema, {owner.qualifiers.back(), at}});
  Column& column = resolveColumnToChange(table, {.name = owner.name});
  if (column.identity || table.temporary)
    failAt(at, ErrorCode::NotSupported, "{} already owns a sequence, or is in a temporary table.",
           quoteIfNeeded(column.name));
  column.identity = {.sequence = sequence, .isSerial = true};
  change.put(std::move(table));
}

void setUsualLimits(SequenceRecord& sequence, const DataType& type, bool setsLowest,
                    bool setsHighest) {
  if (!type.isIntegral())
    fail(ErrorCode::BadProperty, "A sequence is of the type SMALLINT, INTEGER or BIGINT.");
  if (setsLowest) sequence.lowest = sequence.increment > 0 ? 1 : type.lowest();
  if (setsHighest) sequence.highest = sequence.increment > 0 ? type.highest() : -1;
}

void applyOptions(const CommandContext& context, SequenceRecord& sequence,
                  const ast::SequenceOptions& options, Position at) {
  sequence.cycles = options.cycles.value_or(sequence.cycles);
  sequence.lowest = numberOf(context, options.lowest, "MINVALUE").value_or(sequence.lowest);
  sequence.highest = numberOf(context, options.highest, "MAXVALUE").value_or(sequence.highest);
  sequence.cacheSize = numberOf(context, options.cacheSize, "CACHE").value_or(sequence.cacheSize);
  if (sequence.increment == 0) failAt(at, ErrorCode::ZeroIncrement, "INCREMENT BY cannot be 0.");
  if (sequence.cacheSize < 0)
    failAt(at, ErrorCode::ArgumentOutOfRange, "CACHE cannot be negative.");
  if (sequence.lowest > sequence.highest)
    failAt(at, ErrorCode::MinimumAboveMaximum, "MINVALUE is above MAXVALUE.");
  // PostgreSQL's CACHE counts the values that one session takes for itself, and no session does
  // that here.
  if (context.session.isPostgres())
    sequence.cacheSize = std::max(sequence.cacheSize, reservedAtOnce);
}

void requireWithinLimits(const SequenceRecord& sequence, std::int64_t value,
                         std::string_view clause, Position at) {
  if (value < sequence.lowest || value > sequence.highest)
    failAt(at, ErrorCode::StartOutsideLimits, "{} is not from MINVALUE to MAXVALUE.", clause);
}

}  // namespace

SequenceRecord defineSequence(const CommandContext& context, SequenceRecord sequence,
                              const ast::SequenceOptions& options, Position at,
                              const DataType& type) {
  const bool isAsInPostgres = context.session.isPostgres() || options.type;
  sequence.increment =
      numberOf(context, options.increment, "INCREMENT BY").value_or(sequence.increment);
  if (isAsInPostgres)
    setUsualLimits(sequence, options.type.value_or(type), /*setsLowest=*/true,
                   /*setsHighest=*/true);
  applyOptions(context, sequence, options, at);
  const std::int64_t firstLimit = sequence.increment > 0 ? sequence.lowest : sequence.highest;
  sequence.start =
      numberOf(context, options.start, "START WITH")
          .value_or(!isAsInPostgres && sequence.lowest <= 1 && sequence.highest >= 1 ? 1
                                                                                     : firstLimit);
  requireWithinLimits(sequence, sequence.start, "START WITH", at);
  sequence.unreserved = {sequence.start};
  return sequence;
}

SequencePtr findOwnSequence(const CommandContext& context, const Catalog& catalog,
                            const ast::TableName& name, bool ifExists) {
  const BindContext binding = context.bindContext(catalog);
  const OwnedName owned{binding.tenant, binding.qualifySequence(name)};
  SequencePtr sequence = binding.sequences->find(catalog, owned);
  if (!sequence && !ifExists)
    failAt(name.name.position, ErrorCode::SequenceNotFound, "{} no sequence {}.",
           owned.tenant.empty() ? "There is" : "This tenant has", owned.name.toSql());
  if (sequence)
    requirePrivileges(binding, catalog.detailsOfSequence(owned), ownership, owned.name.toSql(),
                      name.name.position);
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
  ObjectDetails details = context.detailsOfNew(change.catalog(), sequence.name.name, at);
  change.putSequence(sequence);
  if (!details.owner.empty()) change.setDetailsOfSequence(sequence.name, std::move(details));
  if (create.options.owner) setOwningColumn(context, change, sequence.name, *create.options.owner);
  context.apply(change);
}

// The sequence's numbers change at once, as they do with SETVAL, and a rollback does not restore
// them.
void execute(const CommandContext& context, const ast::AlterSequence& alter) {
  SchemaChange change = context.beginChange();
  const SequencePtr sequence =
      findOwnSequence(context, change.catalog(), alter.name, alter.ifExists);
  if (!sequence) return;
  const ast::SequenceOptions& options = alter.options;
  const Position at = alter.name.name.position;
  SequenceRecord record = sequence->exactRecord();
  const DataType oldType = introspection::typeOfSequence(record);
  const bool isRetyped = options.type.has_value();
  record.increment =
      numberOf(context, options.increment, "INCREMENT BY").value_or(record.increment);
  setUsualLimits(record, options.type.value_or(oldType),
                 options.resetsLowest || (isRetyped && record.lowest == oldType.lowest()),
                 options.resetsHighest || (isRetyped && record.highest == oldType.highest()));
  applyOptions(context, record, options, at);
  record.start = numberOf(context, options.start, "START WITH").value_or(record.start);
  requireWithinLimits(record, record.start, "START WITH", at);
  const std::int64_t position =
      options.restarts ? numberOf(context, options.restart, "RESTART").value_or(record.start)
                       : lastValueOf(sequence->exactRecord());
  requireWithinLimits(record, position, "The sequence's position", at);
  if (options.owner) {
    setOwningColumn(context, change, record.name, *options.owner);
    context.apply(change);
  }
  sequence->setOptions(record);
  if (options.restarts) sequence->setValue(position, /*isCalled=*/false);
}

void renameSequence(const CommandContext& context, const ast::RenameObject& rename) {
  SchemaChange change = context.beginChange();
  const SequencePtr sequence =
      findOwnSequence(context, change.catalog(), rename.name, rename.ifExists);
  if (!sequence) return;
  if (sequence->status() == Sequence::Status::Temporary)
    failAt(rename.newName.position, ErrorCode::NotSupported,
           "The sequence of a temporary table cannot be renamed.");
  const OwnedName before = sequence->name();
  const OwnedName after{before.tenant, {before.name.schema, rename.newName.text}};
  if (context.transaction().catalogManager().sequences().find(change.catalog(), after))
    failAt(rename.newName.position, ErrorCode::SequenceExists, "There is already a sequence {}.",
           after.name.toSql());
  editColumnsUsing(change, before, [&](const Table& table, Column& column) {
    if (ownsSequence(column, before)) column.identity->sequence = after;
    if (!takesValuesFrom(column, before)) return;
    if (!introspection::isNextValue(column))
      failAt(rename.newName.position, ErrorCode::ChangeNotAllowed,
             "The default of {} in {} computes with the sequence. Drop that default first.",
             quoteIfNeeded(column.name), table.name.toSql());
    column.defaultText = "NEXT VALUE FOR " + sqlName(after.name);
    column.writtenDefault = {.expression = column.defaultText};
  });
  change.renameSequence(sequence, after);
  context.apply(change);
}

void execute(const CommandContext& context, const ast::DropSequence& drop) {
  SchemaChange change = context.beginChange();
  for (const ast::TableName& written : drop.names) {
    const SequencePtr sequence = findOwnSequence(context, change.catalog(), written, drop.ifExists);
    if (!sequence) continue;
    const OwnedName& name = sequence->name();
    const Position at = written.name.position;
    editColumnsUsing(change, name, [&](const Table& table, Column& column) {
      if (ownsSequence(column, name) && !column.identity->isSerial)
        failAs(states::dependentObjectsStillExist, at, ErrorCode::ChangeNotAllowed,
               "{} belongs to the identity column {} of {}.", name.name.toSql(),
               quoteIfNeeded(column.name), table.name.toSql());
      if (ownsSequence(column, name)) column.identity.reset();
      if (!takesValuesFrom(column, name)) return;
      if (!drop.cascades)
        failAs(states::dependentObjectsStillExist, at, ErrorCode::ChangeNotAllowed,
               "The default of {} in {} uses {}. Drop that default first.",
               quoteIfNeeded(column.name), table.name.toSql(), name.name.toSql());
      dropDefault(column);
    });
    change.removeSequence(name);
    context.apply(change);
  }
}

}  // namespace bennu
