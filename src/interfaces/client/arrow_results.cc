// Results as Arrow streams, and streams as the parameters of a statement.
#include <absl/cleanup/cleanup.h>
#include <cerrno>
#include <numeric>

#include <bennu/arrow.h>
#include "base/arrow/arrow_decoder.h"
#include "base/arrow/arrow_encoder.h"
#include "interfaces/client/internals.h"
#include "interfaces/client/named_table.h"

namespace bennu {
namespace {

using detail::Internals;
using detail::StatementState;

ArrowEncoder encoderFor(std::span<const ResultColumn> columns) {
  std::vector<ArrowEncoder::Field> fields;
  for (const ResultColumn& column : columns) fields.push_back({column.label, column.type});
  return ArrowEncoder(fields);
}

// Binds the rows of a stream, one at a time, to the parameters of a statement.
class ArrowParameters {
 public:
  ArrowParameters(ArrowInput input, const StatementState& statement) : input_(std::move(input)) {
    const auto count = static_cast<std::size_t>(input_.schema().n_children);
    if (count != statement.binds().size())
      fail(ErrorCode::ValueCountMismatch,
           "The statement has {} parameters, and the stream has {} columns.",
           statement.binds().size(), count);
    for (std::size_t i = 0; i < count; ++i) {
      DataType type = decoders_.emplace_back(decoderOfColumn(input_.schema(), i)).type();
      // In PostgreSQL's dialect, text takes its type from its place, as a quoted literal does.
      if (type.isText() && statement.connection().session().isPostgres())
        type.domain = Domain::Unknown;
      types_.push_back({type});
    }
  }

  // Returns a NULL of each parameter's type.
  [[nodiscard]] std::span<const TypedValue> types() const { return types_; }

  // Returns false if no row is left.
  bool bindNext(StatementState& statement) {
    while (!batch_ || row_ == batch_->length) {
      batch_ = input_.next();
      if (!batch_) return false;
      for (std::size_t i = 0; i < decoders_.size(); ++i) decoders_[i].open(*batch_->children[i]);
      row_ = 0;
    }
    for (std::size_t i = 0; i < decoders_.size(); ++i)
      statement.bind(static_cast<int>(i) + 1,
                     {types_[i].type, decoders_[i].read(batch_->offset + row_, 1).valueAt(0)});
    ++row_;
    return true;
  }

 private:
  ArrowInput input_;
  std::vector<ArrowDecoder> decoders_;
  std::vector<TypedValue> types_;
  OwnedArray batch_;
  std::int64_t row_ = 0;
};

// The state behind a stream of results.
class ResultStream {
 public:
  // Returns the result of the next execution, if there is one.
  using NextResult = std::function<std::optional<ResultSet>()>;

  static void open(ArrowEncoder encoder, std::optional<ResultSet> rows, NextResult more,
                   ArrowArrayStream* out) {
    auto stream =
        std::make_unique<ResultStream>(std::move(encoder), std::move(rows), std::move(more));
    *out = {.get_schema =
                [](ArrowArrayStream* self, ArrowSchema* schema) {
                  return of(self).guarded([&] { of(self).encoder_.schema().moveTo(schema); });
                },
            .get_next =
                [](ArrowArrayStream* self, ArrowArray* array) {
                  return of(self).guarded([&] { of(self).next().moveTo(array); });
                },
            .get_last_error = lastError,
            .release =
                [](ArrowArrayStream* self) {
                  delete &of(self);
                  self->release = nullptr;
                },
            .private_data = stream.release()};
  }

  // Reads the first batch, which settles the schema.
  ResultStream(ArrowEncoder encoder, std::optional<ResultSet> rows, NextResult more)
      : encoder_(std::move(encoder)),
        rows_(std::move(rows)),
        more_(std::move(more)),
        first_(read()) {}

  // Does nothing unless the stream is one of this class, and has failed.
  static void rethrowError(ArrowArrayStream* stream) {
    if (stream->get_last_error == lastError && of(stream).error_)
      std::rethrow_exception(of(stream).error_);
  }

 private:
  static const char* lastError(ArrowArrayStream* stream) { return of(stream).message_.c_str(); }

  static ResultStream& of(ArrowArrayStream* stream) {
    return *static_cast<ResultStream*>(stream->private_data);
  }

  // An error ends the stream, so that a caller who tries again does not take the rest for the
  // whole.
  template <typename Work>
  int guarded(const Work& work) noexcept {
    try {
      if (status_ == 0) work();
    } catch (const std::exception& error) {
      error_ = std::current_exception();
      message_ = error.what();
      status_ = codeOfCurrentError() == static_cast<int>(ErrorCode::Cancelled) ? ECANCELED : EIO;
    }
    return status_;
  }

  OwnedArray next() { return first_ ? std::exchange(first_, {}) : read(); }

  OwnedArray read() {
    while (rows_ && !encoder_.isFull()) {
      StatementState& state = Internals::stateOf(*rows_);
      (void)state.connection().session();
      const Batch* batch = state.connection().call([&] { return state.rows().takeBatch(); });
      if (batch) {
        encoder_.add(*batch);
        continue;
      }
      rows_.reset();
      if (more_) rows_ = more_();
    }
    return encoder_.rows() > 0 ? encoder_.take() : OwnedArray();
  }

  ArrowEncoder encoder_;
  std::optional<ResultSet> rows_;
  NextResult more_;
  OwnedArray first_;
  int status_ = 0;
  std::exception_ptr error_;
  std::string message_;
};

}  // namespace

void exportToArrow(ResultSet rows, ArrowArrayStream* out) {
  ArrowEncoder encoder = encoderFor(Internals::stateOf(rows).rows().columns());
  ResultStream::open(std::move(encoder), std::move(rows), nullptr, out);
}

void throwArrowError(ArrowArrayStream* stream) {
  ResultStream::rethrowError(stream);
  const char* message = stream->get_last_error(stream);
  fail(ErrorCode::Io, "Cannot read the stream: {}", message ? message : "it gives no reason.");
}

void describeAsArrow(const PreparedStatement& statement, ArrowSchema* columns,
                     ArrowSchema* parameters) {
  const Command::Description description = Internals::stateOf(statement).describe({});
  std::vector<ArrowEncoder::Field> fields;
  for (const DataType& type : description.parameters)
    fields.push_back({std::to_string(fields.size()), type});
  if (columns) encoderFor(description.columns).schema().moveTo(columns);
  if (parameters) ArrowEncoder(fields).schema().moveTo(parameters);
}

void describeAsArrow(Connection& connection, std::string_view schema, std::string_view table,
                     ArrowSchema* columns) {
  const detail::NamedTable named =
      detail::findNamedTable(Internals::stateOf(connection).session(), schema, table);
  describeAsArrow(connection.prepareStatement("SELECT * FROM " + named.sql), columns, nullptr);
}

std::int64_t executeWithArrow(PreparedStatement& statement, ArrowArrayStream* parameters,
                              ArrowArrayStream* out) {
  ArrowInput input(parameters, "the parameters");
  const std::shared_ptr<StatementState> state = Internals::stateOf(statement).shared_from_this();
  const auto rows = std::make_shared<ArrowParameters>(std::move(input), *state);
  if (!state->command().returnsRows()) {
    state->clearBatch();
    const absl::Cleanup clear = [&] { state->clearBatch(); };
    while (rows->bindNext(*state)) state->addBindsToBatch();
    const std::vector<std::int64_t> counts = state->runBatch();
    return std::reduce(counts.begin(), counts.end());
  }
  if (!out) fail(ErrorCode::IsAQuery, "The statement returns rows, and needs a stream for them.");
  const auto more = [state, rows]() -> std::optional<ResultSet> {
    if (state->isClosed()) state->failClosed();
    if (!rows->bindNext(*state)) return std::nullopt;
    state->run(StatementState::Expect::Rows);
    return state->takeResultSet();
  };
  std::optional<ResultSet> first = more();
  ArrowEncoder encoder = first ? encoderFor(state->rows().columns())
                               : encoderFor(state->describe(rows->types()).columns);
  ResultStream::open(std::move(encoder), std::move(first), more, out);
  return -1;
}

}  // namespace bennu
