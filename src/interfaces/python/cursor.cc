#include "interfaces/python/cursor.h"

#include <bennu/protocol.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <numeric>
#include <optional>

#include "interfaces/python/capsules.h"
#include "interfaces/python/errors.h"
#include "interfaces/python/values.h"

namespace nb = nanobind;

namespace bennu::python {

struct NativeCursor::State {
  std::string sql;
  PreparedStatement statement;
  std::optional<ResultSetMetaData> columns;

  // The result is read from one of these two.
  std::optional<ResultSet> rows;
  std::optional<Owned<ArrowArrayStream>> batches;

  void closeResult() {
    columns.reset();
    rows.reset();
    batches.reset();
  }
};

namespace {

Owned<ArrowArray> nextBatch(ArrowArrayStream& stream) {
  Owned<ArrowArray> batch;
  if (stream.get_next(&stream, &batch.value) != 0) throwArrowError(&stream);
  return batch;
}

}  // namespace

NativeCursor::NativeCursor(std::shared_ptr<SharedConnection> connection)
    : connection_(std::move(connection)) {
  if (connection_->isClosed()) failUsage("The connection is closed.");
}

NativeCursor::~NativeCursor() {
  if (state_) connection_->dispose(std::move(state_));
}

void NativeCursor::execute(std::string_view sql, nb::handle parameters) {
  const Lock connection(*connection_);
  PreparedStatement& statement = prepare(connection, sql);
  bindAll(parameters);
  connection.run(&statement, [&] {
    state_->closeResult();
    if (!statement.execute()) return;
    ResultSet rows = statement.getResultSet();
    rows.prefetch();
    state_->columns = rows.getMetaData();
    state_->rows = std::move(rows);
  });
  rowCount_ = statement.getUpdateCount();
}

void NativeCursor::executeMany(std::string_view sql, const nb::iterable& parameterRows) {
  const Lock connection(*connection_);
  PreparedStatement& statement = prepare(connection, sql);
  connection.run(nullptr, [&] { state_->closeResult(); });
  statement.clearBatch();
  for (const nb::handle parameters : parameterRows) {
    bindAll(parameters);
    statement.addBatch();
  }
  std::vector<std::int64_t> counts;
  connection.run(&statement, [&] { counts = statement.executeBatch(); });
  rowCount_ = std::reduce(counts.begin(), counts.end());
}

void NativeCursor::close() {
  const Lock connection(*connection_);
  isClosed_ = true;
  if (state_) connection_->dispose(std::move(state_));
}

nb::object NativeCursor::description() const {
  const Lock connection(*connection_);
  if (!state_ || !state_->columns) return nb::none();
  const ResultSetMetaData& columns = *state_->columns;
  nb::list described;
  for (int i = 1; i <= columns.getColumnCount(); ++i) {
    const bool hasScale = columns.getColumnType(i) == Types::Decimal && columns.getPrecision(i) > 0;
    described.append(nb::make_tuple(
        columns.getColumnLabel(i), columns.getColumnTypeName(i), nb::none(), nb::none(),
        columns.getPrecision(i) > 0 ? std::optional(columns.getPrecision(i)) : std::nullopt,
        hasScale ? std::optional(columns.getScale(i)) : std::nullopt, columns.isNullable(i)));
  }
  return described;
}

std::vector<std::string> NativeCursor::warnings() {
  const Lock connection(*connection_);
  return state_ ? state_->statement.getWarnings() : std::vector<std::string>();
}

nb::object NativeCursor::fetchOne() { return readRow(Lock(*connection_)); }

nb::list NativeCursor::fetchMany(std::size_t limit) {
  const Lock connection(*connection_);
  (void)result();
  nb::list rows;
  for (std::size_t count = 0; count < limit; ++count) {
    const nb::object row = readRow(connection);
    if (row.is_none()) break;
    rows.append(row);
  }
  return rows;
}

nb::capsule NativeCursor::fetchArrowSchema() {
  const Lock connection(*connection_);
  ArrowArrayStream& stream = arrowStream(connection);
  Owned<ArrowSchema> schema;
  if (stream.get_schema(&stream, &schema.value) != 0) throwArrowError(&stream);
  return capsuleOf(std::move(schema));
}

nb::object NativeCursor::fetchArrowBatch() {
  const Lock connection(*connection_);
  ArrowArrayStream& stream = arrowStream(connection);
  std::optional<Owned<ArrowArray>> batch;
  connection.run(&state_->statement, [&] { batch.emplace(nextBatch(stream)); });
  if (!batch->value.release) return nb::none();
  return capsuleOf(std::move(*batch));
}

nb::capsule NativeCursor::fetchArrowStream() {
  const Lock connection(*connection_);
  ArrowArrayStream& stream = arrowStream(connection);
  std::deque<Owned<ArrowArray>> batches;
  while (true) {
    connection.run(&state_->statement, [&] { batches.push_back(nextBatch(stream)); });
    if (!batches.back().value.release) break;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  batches.pop_back();
  Owned<ArrowArrayStream> source = std::move(*state_->batches);
  state_->batches.reset();
  return capsuleOf(std::move(source), std::move(batches));
}

PreparedStatement& NativeCursor::prepare(const Lock& connection, std::string_view sql) {
  if (isClosed_) failUsage("The cursor is closed.");
  rowCount_ = -1;
  ++execution_;
  if (state_ && state_->sql == sql) return state_->statement;
  if (state_) connection.run(nullptr, [&] { state_.reset(); });
  state_ = std::make_shared<State>(State{std::string(sql), connection->prepareStatement(sql)});
  connection.watchSignals(state_->statement);
  return state_->statement;
}

void NativeCursor::bindAll(nb::handle parameters) {
  const bool isText = PyUnicode_Check(parameters.ptr()) || PyBytes_Check(parameters.ptr());
  if (isText || !PySequence_Check(parameters.ptr()))
    failUsage("The parameters must be a sequence, such as a tuple, with a value for each '?'.");
  const nb::tuple values(parameters);
  const std::size_t expected = protocol::parameterCount(state_->statement);
  if (values.size() != expected)
    failUsage("The statement has " + std::to_string(expected) + " parameters, and " +
              std::to_string(values.size()) + " values were given.");
  int index = 0;
  for (const nb::handle value : values)
    bindValue(state_->statement, ++index, value, connection_->dialect());
}

NativeCursor::State& NativeCursor::result() const {
  if (isClosed_) failUsage("The cursor is closed.");
  if (connection_->isClosed()) failUsage("The connection is closed.");
  if (!state_ || !state_->columns) failUsage("The last statement did not return rows.");
  return *state_;
}

nb::object NativeCursor::readRow(const Lock& connection) {
  State& state = result();
  if (state.batches) failUsage("The result is being read as Arrow's batches.");
  if (!state.rows) return nb::none();
  ResultSet& rows = *state.rows;
  bool hasRow = true;
  if (rows.getBufferedRowCount() > 0) {
    rows.next();
  } else {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    connection.run(&state.statement, [&] { hasRow = rows.next(); });
  }
  if (!hasRow) return nb::none();

  const int width = state.columns->getColumnCount();
  const nb::object row = nb::steal(PyTuple_New(width));
  if (!row.is_valid()) throw nb::python_error();
  for (int i = 1; i <= width; ++i) {
    nb::object value = readValue(rows, i, state.columns->getColumnType(i), connection_->dialect());
    PyTuple_SetItem(row.ptr(), i - 1, value.release().ptr());
  }
  return row;
}

ArrowArrayStream& NativeCursor::arrowStream(const Lock& connection) {
  State& state = result();
  if (state.batches) return state.batches->value;
  if (!state.rows) failUsage("The result has already been read as a table.");
  Owned<ArrowArrayStream> stream;
  connection.run(&state.statement, [&] { exportToArrow(std::move(*state.rows), &stream.value); });
  state.rows.reset();
  return state.batches.emplace(std::move(stream)).value;
}

}  // namespace bennu::python
