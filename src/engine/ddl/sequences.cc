// CREATE SEQUENCE and DROP SEQUENCE.

#include "storage/catalog/sequences.h"

#include <optional>

#include "engine/ddl/ddl.h"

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

}  // namespace

void execute(const CommandContext& context, const ast::CreateSequence& create) {
  context.session.requireWritable();
  const Position at = create.name.name.position;
  SequenceRecord sequence{.name = context.ownedName(create.name), .cycles = create.cycles};
  sequence.increment =
      numberOf(context, create.increment, "INCREMENT BY").value_or(sequence.increment);
  sequence.lowest = numberOf(context, create.lowest, "MINVALUE").value_or(sequence.lowest);
  sequence.highest = numberOf(context, create.highest, "MAXVALUE").value_or(sequence.highest);
  sequence.cacheSize = numberOf(context, create.cacheSize, "CACHE").value_or(sequence.cacheSize);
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
      numberOf(context, create.start, "START WITH").value_or(isWithinLimits(1) ? 1 : firstLimit);
  if (!isWithinLimits(sequence.start))
    failAt(at, ErrorCode::StartOutsideLimits, "START WITH is not from MINVALUE to MAXVALUE.");
  sequence.unreserved = {sequence.start};

  if (!context.session.engine().catalogManager().sequences().create(sequence) &&
      !create.ifNotExists)
    failAt(at, ErrorCode::SequenceExists, "There is already a sequence {}.",
           sequence.name.name.toSql());
}

void execute(const CommandContext& context, const ast::DropSequence& drop) {
  context.session.requireWritable();
  const OwnedName name = context.ownedName(drop.name);
  if (context.session.engine().catalogManager().sequences().drop(name) || drop.ifExists) return;
  failAt(drop.name.name.position, ErrorCode::SequenceNotFound, "{} no sequence {}.",
         name.tenant.empty() ? "There is" : "This tenant has", name.name.toSql());
}

}  // namespace bennu
