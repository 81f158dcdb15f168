#include <bennu/result_set.h>

#include <algorithm>
#include <utility>

#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/cast.h"
#include "base/types/interval_value.h"
#include "base/types/value_text.h"
#include "interfaces/client/array_conversion.h"
#include "interfaces/client/column_info.h"
#include "interfaces/client/connection_state.h"
#include "interfaces/client/statement_state.h"

namespace bennu {
namespace {

using Cell = detail::RowReader::Cell;

[[noreturn]] void failClosed(const detail::StatementState* statement) {
  if (statement && statement->isConnectionClosed()) detail::ConnectionState::failClosed();
  fail(ErrorCode::ResultSetClosed, "The result set is closed.");
}

[[noreturn]] void failType(const Cell& cell, std::string_view wanted) {
  fail(ErrorCode::TypeMismatch, "Column {} is of type {}, and cannot be read as {}.",
       cell.column.label, cell.column.type.name(), wanted);
}

// Converts a number to another numeric type. As in an assignment to a column, the value must fit.
template <typename T>
T convertNumber(const Cell& cell, TypeId wanted) {
  if (!cell.column.type.isNumber()) failType(cell, "a number");
  const Cast cast{cell.column.type, wanted, CastMode::Assignment};
  return applyCast(cast, cell.values.valueAt(cell.row)).as<T>();
}

Timestamp instantOf(const Cell& cell) {
  if (!cell.column.type.isTemporal()) failType(cell, "a date");
  return cell.values.physical == Physical::Timestamp
             ? cell.as<Timestamp>()
             : calendar::fromMillis(cell.as<std::int64_t>());
}

// Phoenix's text of an instant is in UTC and has no offset, which would mislead in another zone.
std::string textOf(const Cell& cell, Session& session) {
  if (session.isPostgres() && cell.column.type.isInstant()) {
    const auto style = session.variables().state()->binding->style;
    if (style->zoneName != postgres::defaultStyle().zoneName ||
        calendar::isInfinite(instantOf(cell)))
      return postgres::formatText(cell.values.valueAt(cell.row), cell.column.type, *style);
  }
  return withPhysical(cell.values.physical,
                      [&]<typename T>() { return toText(cell.as<T>(), cell.column.type); });
}

}  // namespace

ResultSet::ResultSet(std::shared_ptr<detail::StatementState> statement, std::uint64_t run) noexcept
    : statement_(std::move(statement)), run_(run) {}

ResultSet::ResultSet(ResultSet&& other) noexcept = default;

ResultSet& ResultSet::operator=(ResultSet&& other) noexcept {
  if (this == &other) return *this;
  close();
  statement_ = std::move(other.statement_);
  run_ = other.run_;
  return *this;
}

ResultSet::~ResultSet() { close(); }

void ResultSet::close() noexcept {
  if (statement_ && statement_->connection().isInherited()) return detail::keepForEver(statement_);
  if (!isClosed()) statement_->rows().close();
}

bool ResultSet::isClosed() const noexcept { return !statement_ || !statement_->hasRowsOf(run_); }

[[gnu::always_inline]] inline detail::StatementState& ResultSet::state() const {
  if (!statement_ || !statement_->hasRowsOf(run_)) failClosed(statement_.get());
  return *statement_;
}

bool ResultSet::next() {
  detail::StatementState& statement = state();
  (void)statement.connection().session();
  return statement.connection().call([&] { return statement.rows().next(); });
}
void ResultSet::prefetch() {
  detail::StatementState& statement = state();
  (void)statement.connection().session();
  statement.connection().call([&] { statement.rows().prefetch(); });
}

std::size_t ResultSet::getBufferedRowCount() const { return state().rows().bufferedRows(); }
bool ResultSet::wasNull() const { return state().rows().wasNull(); }
bool ResultSet::isNull(int column) const { return state().rows().cell(column).isNull; }

ResultSetMetaData ResultSet::getMetaData() const {
  return detail::describeColumns(state().rows().columns());
}

int ResultSet::findColumn(std::string_view label) const {
  const std::span<const ResultColumn> columns = state().rows().columns();
  auto found = std::ranges::find(columns, label, &ResultColumn::label);
  if (found == columns.end()) {
    found = std::ranges::find_if(columns, [&](const ResultColumn& each) {
      return text::equalsIgnoringCase(each.label, label);
    });
  }
  if (found == columns.end() && text::isValidUtf8(label)) {
    found = std::ranges::find(columns, text::toUpper(label),
                              [](const ResultColumn& each) { return text::toUpper(each.label); });
  }
  if (found != columns.end()) return static_cast<int>(found - columns.begin()) + 1;
  std::vector<std::string> labels;
  for (const ResultColumn& column : columns) labels.push_back(column.label);
  fail(ErrorCode::ColumnNotFound, "The result has no column {}.{}", text::excerpt(label),
       didYouMean(label, labels));
}

bool ResultSet::getBoolean(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return false;
  if (cell.column.type.id == TypeId::Boolean) return cell.as<std::int64_t>() != 0;
  if (!cell.column.type.isNumber()) failType(cell, "a BOOLEAN");
  return getWhole(column, 0, 1) != 0;
}

std::int64_t ResultSet::getLong(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return 0;
  const bool isInteger = cell.column.type.id <= TypeId::BigInt;
  return isInteger ? cell.as<std::int64_t>() : convertNumber<std::int64_t>(cell, TypeId::BigInt);
}

std::int64_t ResultSet::getWhole(int column, std::int64_t lowest, std::uint64_t highest) const {
  const std::int64_t value = getLong(column);
  if (value < lowest || std::cmp_greater(value, highest)) {
    fail(ErrorCode::TypeMismatch, "Column {} is {}, which is not from {} to {}.",
         state().rows().cell(column).column.label, value, lowest, highest);
  }
  return value;
}

std::int32_t ResultSet::getInt(int column) const {
  return static_cast<std::int32_t>(getWhole(column, INT32_MIN, INT32_MAX));
}

double ResultSet::getDouble(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return 0;
  const DataType& type = cell.column.type;
  if (type.isFloating()) return cell.as<double>();
  if (type.id == TypeId::Decimal) return cell.as<Decimal>().toDouble();
  return static_cast<double>(getLong(column));
}

float ResultSet::getFloat(int column) const {
  const Cell cell = state().rows().read(column);
  return cell.isNull ? 0 : static_cast<float>(convertNumber<double>(cell, TypeId::Float));
}

Decimal ResultSet::getDecimal(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return {};
  if (cell.column.type.id == TypeId::Decimal) return cell.as<Decimal>();
  return convertNumber<Decimal>(cell, TypeId::Decimal);
}

std::string ResultSet::getString(int column) const {
  const Cell cell = state().rows().read(column);
  return cell.isNull ? "" : textOf(cell, state().connection().session());
}

std::string_view ResultSet::getStringView(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return "";
  return cell.column.type.isText()
             ? cell.as<std::string_view>()
             : state().rows().keep(textOf(cell, state().connection().session()));
}

std::vector<std::byte> ResultSet::getBytes(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return {};
  if (cell.values.physical != Physical::Bytes || cell.column.type.isArray() ||
      cell.column.type.id == TypeId::Interval)
    failType(cell, "bytes");
  const auto bytes = std::as_bytes(std::span(cell.as<std::string_view>()));
  return {bytes.begin(), bytes.end()};
}

Array ResultSet::getArray(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return {};
  if (!cell.column.type.isArray()) failType(cell, "an ARRAY");
  return detail::decodeArray(cell.as<std::string_view>(), cell.column.type);
}

Date ResultSet::getDate(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return {};
  const bool isMillis = cell.column.type.id == TypeId::Date;
  return Date(std::chrono::milliseconds(isMillis ? cell.as<std::int64_t>()
                                                 : calendar::toMillis(instantOf(cell))));
}

Timestamp ResultSet::getTimestamp(int column) const {
  const Cell cell = state().rows().read(column);
  return cell.isNull ? Timestamp() : instantOf(cell);
}

Interval ResultSet::getInterval(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return {};
  if (cell.column.type.id != TypeId::Interval) failType(cell, "an INTERVAL");
  return intervals::decode(cell.as<std::string_view>());
}

std::chrono::microseconds ResultSet::getTimeOfDay(int column) const {
  const Cell cell = state().rows().read(column);
  if (cell.isNull) return {};
  if (cell.column.type.id != TypeId::LocalTime) failType(cell, "a time of day");
  return std::chrono::microseconds(cell.as<std::int64_t>());
}

}  // namespace bennu
