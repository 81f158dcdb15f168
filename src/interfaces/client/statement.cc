#include <bennu/statement.h>

#include <algorithm>
#include <utility>

#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "base/types/interval_value.h"
#include "interfaces/client/array_conversion.h"
#include "interfaces/client/column_info.h"
#include "interfaces/client/statement_state.h"

namespace bennu {

using Expect = detail::StatementState::Expect;

StatementBase::StatementBase(std::shared_ptr<detail::StatementState> state) noexcept
    : state_(std::move(state)) {}
StatementBase::StatementBase(StatementBase&& other) noexcept = default;
StatementBase& StatementBase::operator=(StatementBase&& other) noexcept {
  if (state_ && state_->connection().isInherited()) detail::keepForEver(state_);
  state_ = std::move(other.state_);
  return *this;
}
StatementBase::~StatementBase() {
  if (state_ && state_->connection().isInherited()) detail::keepForEver(state_);
}

detail::StatementState& StatementBase::state() const {
  if (!state_) fail(ErrorCode::StatementClosed, "The statement has been moved from.");
  if (state_->isClosed()) state_->failClosed();
  (void)state_->connection().session();
  return *state_;
}

ResultSet StatementBase::getResultSet() { return state().takeResultSet(); }
std::int64_t StatementBase::getUpdateCount() const { return state().outcome().count; }
std::vector<std::int64_t> StatementBase::executeBatch() { return state().runBatch(); }
void StatementBase::clearBatch() { state().clearBatch(); }
std::vector<std::string> StatementBase::getWarnings() const { return state().outcome().warnings; }

void StatementBase::setQueryTimeout(std::chrono::nanoseconds timeout) {
  if (timeout.count() < 0) fail(ErrorCode::ArgumentOutOfRange, "A timeout cannot be negative.");
  state().setTimeout(timeout);
}

void StatementBase::setProgressCallback(ProgressCallback callback) {
  state().setProgressCallback(std::move(callback));
}

void StatementBase::setCopyInput(std::function<std::size_t(std::span<char>)> read) {
  state().streams().read = std::move(read);
}

void StatementBase::setCopyOutput(std::function<void(std::string_view)> write) {
  state().streams().write = std::move(write);
}

void StatementBase::cancel() {
  // This may run on another thread, which can read only the atomic flag. So the error cannot say
  // whether the connection is closed too.
  if (isClosed()) fail(ErrorCode::StatementClosed, "The statement is closed.");
  state_->cancel();
}

void StatementBase::close() noexcept {
  if (state_) state_->close();
}

bool StatementBase::isClosed() const noexcept { return !state_ || state_->isClosed(); }

Statement::Statement(std::shared_ptr<detail::StatementState> state) noexcept
    : StatementBase(std::move(state)) {}

ResultSet Statement::executeQuery(std::string_view sql) {
  state().prepare(sql);
  state().run(Expect::Rows);
  return getResultSet();
}

std::int64_t Statement::executeUpdate(std::string_view sql) {
  state().prepare(sql);
  state().run(Expect::Count);
  return getUpdateCount();
}

bool Statement::execute(std::string_view sql) {
  state().prepare(sql);
  state().run(Expect::Anything);
  return state().outcome().result != nullptr;
}

void Statement::addBatch(std::string_view sql) { state().addToBatch(sql); }

PreparedStatement::PreparedStatement(std::shared_ptr<detail::StatementState> state) noexcept
    : StatementBase(std::move(state)) {}

ResultSet PreparedStatement::executeQuery() {
  state().run(Expect::Rows);
  return getResultSet();
}

std::int64_t PreparedStatement::executeUpdate() {
  state().run(Expect::Count);
  return getUpdateCount();
}

bool PreparedStatement::execute() {
  state().run(Expect::Anything);
  return state().outcome().result != nullptr;
}

void PreparedStatement::addBatch() { state().addBindsToBatch(); }
void PreparedStatement::clearParameters() { state().clearBinds(); }
void PreparedStatement::setNull(int index) { state().bindNull(index); }

void PreparedStatement::setBoolean(int index, bool value) {
  state().bind(index, TypeId::Boolean, std::int64_t{value});
}

void PreparedStatement::setInt(int index, std::int32_t value) {
  state().bind(index, TypeId::Integer, std::int64_t{value});
}

void PreparedStatement::setLong(int index, std::int64_t value) {
  state().bind(index, TypeId::BigInt, value);
}

void PreparedStatement::setDouble(int index, double value) {
  state().bind(index, TypeId::Double, value);
}

void PreparedStatement::setDecimal(int index, const Decimal& value) {
  state().bind(index, TypeId::Decimal, decimal::withinLimits(value));
}

void PreparedStatement::setString(int index, std::string_view value) {
  if (!text::isValidUtf8(value)) {
    fail(ErrorCode::IllegalData, "The text for bind {} is not UTF-8. Use setBytes for binary data.",
         index);
  }
  // In PostgreSQL's dialect, text takes its type from its place, as a quoted literal does.
  const bool isPostgres = state().connection().session().isPostgres();
  state().bind(index, {TypeId::Varchar, isPostgres ? Domain::Unknown : Domain::None}, value);
}

void PreparedStatement::setBytes(int index, std::span<const std::byte> value) {
  state().bind(index, TypeId::Varbinary,
               std::string_view(reinterpret_cast<const char*>(value.data()), value.size()));
}

void PreparedStatement::setDate(int index, Date value) {
  state().bind(index, TypeId::Date, std::int64_t{value.time_since_epoch().count()});
}

void PreparedStatement::setTimestamp(int index, Timestamp value) {
  if (value.nanos < 0 || value.nanos >= calendar::nanosPerSecond) {
    fail(ErrorCode::IllegalData, "A Timestamp cannot have {} nanoseconds.", value.nanos);
  }
  (void)calendar::checkedMillis(Int128{value.seconds} * calendar::millisPerSecond +
                                value.nanos / calendar::nanosPerMilli);
  state().bind(index, TypeId::Timestamp, value);
}

void PreparedStatement::setArray(int index, const Array& value) {
  const TypedValue array = detail::encodeArray(value);
  state().bind(index, array.type, array.value.as<std::string_view>());
}

void PreparedStatement::setInterval(int index, const Interval& value) {
  state().bind(index, TypeId::Interval, std::string_view(intervals::encode(value)));
}

void PreparedStatement::setTimeOfDay(int index, std::chrono::microseconds value) {
  if (value.count() < 0 || value.count() > calendar::microsPerDay)
    fail(ErrorCode::IllegalData, "A time of day is from zero to 24 hours.");
  state().bind(index, TypeId::LocalTime, std::int64_t{value.count()});
}

ParameterMetaData PreparedStatement::getParameterMetaData() const {
  return detail::describeParameters(state().describe({}).parameters);
}

ResultSetMetaData PreparedStatement::getMetaData() const {
  return detail::describeColumns(state().describe(state().binds()).columns);
}

}  // namespace bennu
