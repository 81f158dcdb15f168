#include <absl/cleanup/cleanup.h>
#include <fmt/ranges.h>

#include <bennu/appender.h>
#include "base/types/cast.h"
#include "base/types/row_buffer.h"
#include "execution/copy/load.h"
#include "interfaces/client/internals.h"
#include "interfaces/client/named_table.h"
#include "sql/binder/write_binder.h"
#include "sql/parser/sql_names.h"

namespace bennu {
namespace {

// A load of rows that are in memory. Each batch is a morsel.
class BufferLoad final : public Load {
 public:
  BufferLoad(const RowBuffer& rows, const std::vector<Column>& columns)
      : rows_(rows), columns_(columns) {}

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] std::unique_ptr<Source> makeSource() override {
    return std::make_unique<LoadSource<Reader, BufferLoad>>(*this);
  }

 private:
  class Reader final : public Source::Reader {
   public:
    explicit Reader(BufferLoad& load) : load_(load) {}

    bool takeMorsel() override {
      isUnread_ = load_.next_ < load_.rows_.size();
      if (isUnread_) load_.rows_.view(batch_, std::exchange(load_.next_, load_.next_ + batchRows));
      return isUnread_;
    }
    const Batch* read() override { return std::exchange(isUnread_, false) ? &batch_ : nullptr; }

   private:
    BufferLoad& load_;
    Batch batch_;
    bool isUnread_ = false;
  };

  const RowBuffer& rows_;
  const std::vector<Column>& columns_;
  std::size_t next_ = 0;
};

}  // namespace

class detail::AppenderState : public std::enable_shared_from_this<AppenderState> {
 public:
  AppenderState(ConnectionState& connection, std::string_view name,
                const std::vector<std::string>& columnNames)
      : connection_(connection.shared_from_this()) {
    Session& session = connection.session();
    const Dialect dialect = session.settings().dialect;
    const NamedTable named = findNamedTable(session, "", name);
    const CatalogVersionPtr version = session.transaction().version();
    BindContext context = session.bindContext(version->catalog, {});
    table_ = tableToLoad(context, named.name);
    std::vector<Column> visible;
    for (const Column* column : table_.visibleColumns()) visible.push_back(*column);
    for (const std::string& columnName : columnNames) {
      const std::optional<std::size_t> found = findColumnNamed(visible, columnName);
      if (!found) fail(ErrorCode::ColumnNotFound, "{} has no column {:?}.", named.sql, columnName);
      columns_.push_back(visible[*found]);
    }
    if (columns_.empty()) columns_ = visible;
    std::vector<std::string> names;
    for (const Column& column : columns_) {
      names.push_back(formatColumn(table_, column, dialect));
      types_.push_back(column.type);
      casts_.push_back(
          {column.type, column.type, CastMode::Assignment, quoteIfNeeded(column.name)});
    }
    target_ = fmt::format("{} ({})", named.sql, fmt::join(names, ", "));
    row_.resize(columns_.size());
  }

  [[nodiscard]] std::size_t width() const { return columns_.size(); }
  [[nodiscard]] const std::shared_ptr<ConnectionState>& connection() const { return connection_; }

  void append(std::span<const TypedValue> values) {
    for (std::size_t i = 0; i < values.size(); ++i) row_[i] = stored(values[i], i);
    std::shared_ptr<RowBuffer> rows = rows_.lock();
    if (!rows) rows = startBatch();
    rows->append(row_);
    constexpr std::size_t maxBytes = std::size_t{16} << 20;
    constexpr std::size_t rowsPerCheck = 16;
    if (rows->size() % rowsPerCheck == 0 && rows->bytesUsed() > maxBytes)
      connection_->flushAppends();
  }

 private:
  [[nodiscard]] Value stored(const TypedValue& given, std::size_t position) {
    Cast& cast = casts_[position];
    if (given.value.isNull()) {
      if (!columns_[position].isNullable)
        fail(ErrorCode::ConstraintViolated, "{} cannot be NULL.", cast.column);
      return {};
    }
    if (given.type.settled() != cast.from)
      cast = castForLoad(given.type.settled(), columns_[position]);
    return isIdentity(cast) ? given.value : applyCast(cast, given.value);
  }

  // The connection owns the rows, and so a rollback drops them.
  std::shared_ptr<RowBuffer> startBatch() {
    const auto rows = std::make_shared<RowBuffer>(types_);
    rows_ = rows;
    connection_->deferAppend([self = shared_from_this(), rows] {
      self->rows_.reset();
      StatementState copy(self->connection_);
      loadRows(copy, self->target_,
               [&](const LoadTarget& /*target*/, const Cancellation& /*cancellation*/) {
                 return std::make_unique<BufferLoad>(*rows, self->columns_);
               });
    });
    return rows;
  }

  std::shared_ptr<ConnectionState> connection_;
  Table table_;
  std::string target_;
  std::vector<Column> columns_;
  std::vector<DataType> types_;
  std::vector<Cast> casts_;  // For each column, the cast from the type of its last value.
  std::vector<Value> row_;
  std::weak_ptr<RowBuffer> rows_;
};

Appender::Appender(Connection& connection, std::string_view table,
                   const std::vector<std::string>& columns)
    : state_(std::make_shared<detail::AppenderState>(detail::Internals::stateOf(connection), table,
                                                     columns)),
      row_(connection.prepareStatement(
          fmt::format("SELECT {}", fmt::join(std::vector(state_->width(), '?'), ", ")))) {}

Appender::Appender(Appender&& other) noexcept = default;

Appender& Appender::operator=(Appender&& other) noexcept {
  if (this == &other) return *this;
  finish();
  state_ = std::move(other.state_);
  row_ = std::move(other.row_);
  return *this;
}

Appender::~Appender() { finish(); }

void Appender::finish() noexcept {
  if (state_ && !state_->connection()->isInherited()) state_->connection()->flushQuietly();
}

detail::AppenderState& Appender::state() const {
  (void)detail::Internals::stateOf(row_);
  return *state_;
}

void Appender::startRow(std::size_t values) {
  if (values != state().width())
    fail(ErrorCode::ValueCountMismatch, "The row has {} values for {} columns.", values,
         state().width());
}

void Appender::endRow() {
  detail::StatementState& row = detail::Internals::stateOf(row_);
  const absl::Cleanup clear = [&] { row.unsetBinds(); };
  row.requireBinds();
  state_->append(row.binds());
}

void Appender::flush() { state().connection()->flushAppends(); }

}  // namespace bennu
