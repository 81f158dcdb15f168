#include <absl/strings/ascii.h>
#include <bennu/protocol.h>
#include <algorithm>
#include <bit>
#include <cstring>

#include "base/common/bytes.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "base/types/postgres_binary.h"
#include "base/types/postgres_text.h"
#include "base/types/postgres_types.h"
#include "engine/database/known_variables.h"
#include "interfaces/client/connection_state.h"
#include "interfaces/client/internals.h"
#include "interfaces/client/statement_state.h"
#include "sql/introspection/objects.h"
#include "sql/parser/parser.h"

namespace bennu::protocol {
namespace {

using detail::Internals;

constexpr DataType untypedText{TypeId::Varchar, Domain::Unknown};

DataType typeNamedBy(Oid oid) {
  const std::optional<DataType> type = postgres::typeWithOid(oid);
  if (!type) fail(ErrorCode::NotSupported, "Bennu has no type with the OID {}.", oid);
  return *type;
}

// Returns the type that a parameter has in its statement. Phoenix's schemas keep a UUID in text and
// JSON in a column of that type, so there both types are left to their place.
DataType parameterTypeOf(Oid declared, const Session& session) {
  if (isUnspecified(declared)) return untypedText;
  const DataType type = typeNamedBy(declared);
  if (session.isPostgres()) return type;
  if (type.id == TypeId::Uuid || type.id == TypeId::Jsonb) return untypedText;
  return type.isLocal() || type.id == TypeId::LocalTime ? TypeId::Timestamp : type;
}

// Converts a value that was sent as one type to the type of its parameter.
Value asParameter(const Value& value, const DataType& sent, const DataType& type,
                  postgres::Style style) {
  if (type.isUnknown()) {
    style.extraFloatDigits = 1;
    return Value(postgres::formatText(value, sent, style));
  }
  if (sent.id == TypeId::LocalTime) return Value(calendar::fromMicros(value.as<std::int64_t>()));
  return sent.id == TypeId::LocalDate ? Value(calendar::fromMillis(value.as<std::int64_t>()))
                                      : value;
}

std::shared_ptr<const postgres::Style> styleOf(Session& session) {
  return session.variables().state()->binding->style;
}

std::vector<Column> describeColumns(std::span<const ResultColumn> columns, Dialect dialect) {
  std::vector<Column> described;
  described.reserve(columns.size());
  for (const ResultColumn& column : columns) {
    const DataType type = postgres::sentTypeOf(column.type, dialect);
    // The widest DECIMAL is the type of computed values, which have no modifier in PostgreSQL.
    const bool isComputed = type.id == TypeId::Decimal && type.length == decimal::maxDigits;
    described.push_back({column.label, postgres::oidOf(type),
                         type.isArray() ? std::int16_t{-1} : postgres::entryOf(type).size,
                         isComputed ? -1 : postgres::modifierOf(type)});
    if (dialect == Dialect::Phoenix || column.origin.number == 0) continue;
    described.back().table = introspection::Objects::oidOfTable(column.origin.table);
    described.back().number = column.origin.number;
  }
  return described;
}

void appendRow(std::string& out, const detail::RowReader& reader,
               std::span<const std::uint16_t> formats, const postgres::Style& style,
               Dialect dialect) {
  const std::size_t start = out.size();
  const std::size_t count = reader.columns().size();
  out.append("D").append(sizeof(std::uint32_t), '\0');
  appendBigEndian(out, count, sizeof(std::uint16_t));
  try {
    for (std::size_t i = 0; i < count; ++i) {
      const detail::RowReader::Cell cell = reader.cell(static_cast<int>(i) + 1);
      const bool isBinary = !formats.empty() && formats[formats.size() == 1 ? 0 : i] == 1;
      postgres::appendField(out, cell.values, cell.row,
                            postgres::sentTypeOf(cell.column.type, dialect), isBinary, style);
    }
    if (out.size() - start > INT32_MAX)
      fail(ErrorCode::LimitExceeded, "A row is too large for a message.");
  } catch (...) {
    out.resize(start);
    throw;
  }
  const std::uint32_t length =
      __builtin_bswap32(static_cast<std::uint32_t>(out.size() - start - 1));
  std::memcpy(out.data() + start + 1, &length, sizeof length);
}

}  // namespace

std::size_t parameterCount(const PreparedStatement& statement) {
  return Internals::stateOf(statement).binds().size();
}

bool changesRows(const PreparedStatement& statement) {
  return Internals::stateOf(statement).command().isWrite();
}

Description describe(const PreparedStatement& statement, std::span<const Oid> declaredTypes) {
  const detail::StatementState& state = Internals::stateOf(statement);
  Description description{.parameters = {declaredTypes.begin(), declaredTypes.end()}};
  description.parameters.resize(std::max(declaredTypes.size(), state.binds().size()));
  std::vector<TypedValue> binds;
  for (std::size_t i = 0; i < state.binds().size(); ++i)
    binds.push_back({parameterTypeOf(description.parameters[i], state.connection().session())});

  Command::Description found = state.describe(binds);
  found.parameters.resize(description.parameters.size(), untypedText);
  for (std::size_t i = 0; i < found.parameters.size(); ++i) {
    if (isUnspecified(description.parameters[i]))
      description.parameters[i] = postgres::oidOf(found.parameters[i].settled());
  }
  description.columns =
      describeColumns(found.columns, state.connection().session().settings().dialect);
  return description;
}

void setParameter(PreparedStatement& statement, int index, const Parameter& parameter) {
  detail::StatementState& state = Internals::stateOf(statement);
  Session& session = state.connection().session();
  const DataType type = parameterTypeOf(parameter.declaredType, session);
  if (!parameter.bytes) return state.bind(index, {type});

  DataType sent = untypedText;
  if (!isUnspecified(parameter.declaredType)) {
    sent = typeNamedBy(parameter.declaredType);
  } else if (parameter.isBinary) {
    sent = typeNamedBy(parameter.inferredType);
  }
  const std::shared_ptr<const postgres::Style> style = styleOf(session);
  Value value = postgres::parseField(*parameter.bytes, sent, parameter.isBinary, *style);
  if (sent.scalarType().isIntegral() && sent.domain == Domain::None && !parameter.isBinary)
    value = applyCast({sent.isArray() ? DataType::arrayOf(TypeId::BigInt) : TypeId::BigInt, sent,
                       CastMode::Assignment, fmt::format("${}", index), style},
                      value);
  state.bind(index,
             {type, sent == type ? std::move(value) : asParameter(value, sent, type, *style)});
}

void setCopyStart(PreparedStatement& statement,
                  std::function<void(bool isLoad, bool isBinary, std::size_t columns)> start) {
  Internals::stateOf(statement).streams().start = std::move(start);
}

std::string commandTag(const PreparedStatement& statement, std::int64_t rows) {
  return Internals::stateOf(statement).command().tag(rows);
}

std::vector<Column> columnsOf(const ResultSet& rows) {
  detail::StatementState& state = Internals::stateOf(rows);
  return describeColumns(state.rows().columns(), state.connection().session().settings().dialect);
}

std::int64_t appendRows(std::string& out, ResultSet& rows, std::span<const std::uint16_t> formats,
                        std::int64_t maxRows, const std::function<void()>& afterRow) {
  detail::StatementState& state = Internals::stateOf(rows);
  const std::shared_ptr<const postgres::Style> style = styleOf(state.connection().session());
  const Dialect dialect = state.connection().session().settings().dialect;
  std::int64_t count = 0;
  for (; count < maxRows && rows.next(); ++count) {
    appendRow(out, state.rows(), formats, *style, dialect);
    afterRow();
  }
  return count;
}

Backend::Backend(Connection& connection, std::int32_t processId, Deallocate deallocate)
    : connection_(connection) {
  Session& session = Internals::stateOf(connection).session();
  session.processId = processId;
  session.deallocate = std::move(deallocate);
}

std::vector<ScriptStatement> Backend::split(std::string_view script) const {
  // Most scripts are plainly one statement, and then need not be cut into tokens twice.
  const std::string_view trimmed = text::trimRight(script, "; \t\r\n");
  if (!trimmed.empty() && absl::ascii_isalpha(trimmed.front()) &&
      trimmed.find(';') == std::string_view::npos)
    return {{trimmed}};
  return splitStatements(script, Internals::stateOf(connection_).session().syntax());
}

void Backend::setPromotion(std::function<void()> promote) {
  Internals::stateOf(connection_).session().promoteServer = std::move(promote);
}

void Backend::setInitial(std::string_view name, const std::string& value) {
  Internals::stateOf(connection_).session().setInitial(name, value);
}

std::vector<std::pair<std::string, std::string>> Backend::takeChangedSettings() {
  Session& session = Internals::stateOf(connection_).session();
  SessionVariables::StatePtr variables = session.variables().state();
  const bool isReadOnly = session.block().defaultMode().isReadOnly.value();
  if (variables == seenVariables_ && isReadOnly == seenReadOnly_) return {};
  seenVariables_ = std::move(variables);
  seenReadOnly_ = isReadOnly;

  const auto valueOf = [&](std::string_view name) { return session.findSetting(name).value(); };
  wantsWarnings_ = !text::equalsIgnoringCase(valueOf("client_min_messages"), "error");
  idleSessionTimeout_ = durationIn(valueOf("idle_session_timeout"));
  idleInTransactionTimeout_ = durationIn(valueOf("idle_in_transaction_session_timeout"));

  std::vector<std::pair<std::string, std::string>> changed;
  for (const KnownVariable& known : knownVariables()) {
    if (!known.isReported) continue;
    const std::string value = valueOf(known.name);
    const auto [entry, isNew] = reported_.try_emplace(known.name);
    if (std::exchange(entry->second, value) != value || isNew)
      changed.emplace_back(known.name, value);
  }
  return changed;
}

}  // namespace bennu::protocol
