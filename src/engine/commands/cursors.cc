#include "engine/commands/cursors.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>

#include "base/common/error.h"
#include "base/common/postgres_states.h"
#include "engine/commands/command.h"

namespace bennu {
namespace {

std::int64_t countOf(const CommandContext& context, const ast::CursorStatement& fetch) {
  if (!fetch.count) return 1;
  const TypedValue count = context.evaluate(*fetch.count, ErrorCode::TypeMismatch, "FETCH");
  if (!count.type.isIntegral() || count.value.isNull() ||
      (count.value.as<std::int64_t>() < 0 && !context.session.isPostgres()))
    failAt(fetch.count->position, ErrorCode::TypeMismatch, "FETCH needs a whole number of rows.");
  return std::max(count.value.as<std::int64_t>(), -INT64_MAX);
}

}  // namespace

class Cursors::Cursor {
 public:
  Cursor(Session& session, Cursors& cursors, const ast::CursorStatement& declaration,
         std::span<const TypedValue> binds)
      : budget_(session.engine().memory()),
        keptMemory_(budget_),
        binds_(binds.begin(), binds.end()),
        command_(session, cursors, declaration.query, session.settings().dialect),
        columns_(command_.describe(binds).columns),
        scrolls_(declaration.scrolls) {
    cancellation_.follow(nullptr);
  }

  [[nodiscard]] const std::vector<ResultColumn>& columns() const { return columns_; }
  [[nodiscard]] bool isOpen() const { return result_ != nullptr; }

  void open(const Cancellation& leader) {
    cancellation_.follow(&leader);
    const absl::Cleanup unfollow = [&] { cancellation_.follow(nullptr); };
    result_ = command_.run(binds_, cancellation_).result;
    columns_.assign(result_->columns().begin(), result_->columns().end());
    kept_ = std::move(StoredResult(columns_).rows());
    batch_ = nullptr;
    isAtEnd_ = false;
    position_ = rowsRead_ = 0;
  }

  // Moves the cursor, and returns the number of rows that it has passed. They are appended to
  // `rows`, unless that is null. An error in the query closes the cursor.
  std::int64_t move(ast::CursorStatement::Motion motion, std::int64_t count,
                    const Cancellation& leader, RowBuffer* rows) {
    using enum ast::CursorStatement::Motion;
    cancellation_.follow(&leader);
    const absl::Cleanup unfollow = [&] { cancellation_.follow(nullptr); };
    if (motion == Backward) count = -count;
    if ((motion == Forward || motion == Backward) && count != 0) return walk(count, rows);
    if (motion == Absolute && count < 0) walk(INT64_MAX, nullptr);
    const std::int64_t distance = motion == Absolute && count >= 0 ? count - position_ : count;
    if (distance == 0 && (position_ == 0 || position_ > rowsRead_)) return 0;
    // The cursor goes to the row before the wanted one, and then takes one step.
    const std::int64_t step = distance < 0 ? -1 : 1;
    walk(distance - step, nullptr);
    return walk(step, rows);
  }

 private:
  // Steps over up to |count| rows, forwards or backwards.
  std::int64_t walk(std::int64_t count, RowBuffer* rows) {
    if (count < 0 && !scrolls_)
      failAs(states::objectNotInPrerequisiteState, {}, ErrorCode::BadCursor,
             "The cursor can only move forward. Declare it with SCROLL.");
    MemoryReservation memory(budget_);
    std::int64_t passed = 0;
    for (const std::int64_t step = count < 0 ? -1 : 1; passed < count * step; ++passed) {
      if (step > 0 && position_ >= rowsRead_ && !readRow()) {
        position_ = rowsRead_ + 1;
        break;
      }
      position_ = std::max<std::int64_t>(position_ + step, 0);
      if (position_ == 0) break;
      if (!rows) continue;
      if (scrolls_) kept_.view(keptRow_, position_ - 1);
      rows->append(scrolls_ ? keptRow_.columns : batch_->columns,
                   std::array{scrolls_ ? RowIndex{0} : row_});
      if (passed % batchRows == 0) memory.resize(rows->bytesHeld(), "FETCH");
    }
    return passed;
  }

  // Makes the query's next row the row `row_` of `batch_`. Returns false if there is none.
  bool readRow() {
    if (isAtEnd_) return false;
    if (!batch_ || ++row_ == batch_->size) {
      absl::Cleanup closeOnError = [&] { std::exchange(result_, nullptr)->close(); };
      batch_ = result_->next();
      row_ = 0;
      if (batch_ && scrolls_) {
        kept_.append(*batch_);
        keptMemory_.resize(kept_.bytesHeld(), "A SCROLL cursor");
      }
      std::move(closeOnError).Cancel();
    }
    isAtEnd_ = !batch_;
    if (isAtEnd_) {
      result_->close();
    } else {
      ++rowsRead_;
    }
    return !isAtEnd_;
  }

  MemoryBudget& budget_;
  MemoryReservation keptMemory_;
  std::vector<TypedValue> binds_;
  Cancellation cancellation_;
  Command command_;
  std::vector<ResultColumn> columns_;
  bool scrolls_;
  RowBuffer kept_;  // A cursor that scrolls keeps every row that it has read.
  Batch keptRow_;
  Result* result_ = nullptr;
  const Batch* batch_ = nullptr;
  RowIndex row_ = 0;
  bool isAtEnd_ = false;
  std::int64_t rowsRead_ = 0;
  std::int64_t position_ = 0;  // The current row, from 1. It is zero before the first row, and one
                               // past the last at the end.
};

Cursors::Cursors(Session& session) : session_(session) {}

Cursors::~Cursors() = default;

Cursors::Cursor& Cursors::find(const ast::Name& name) const {
  const auto found = cursors_.find(name.text);
  if (found == cursors_.end())
    failAt(name.position, ErrorCode::BadCursor, "No cursor {} has been declared.",
           quoteIfNeeded(name.text));
  return *found->second.cursor;
}

std::vector<ResultColumn> Cursors::columnsOf(const ast::Name& name) const {
  return find(name).columns();
}

void Cursors::closeEnded() {
  std::erase_if(cursors_, [&](const auto& each) {
    const Declared& declared = each.second;
    return (declared.isUndone && *declared.isUndone) ||
           (declared.transaction && declared.transaction != session_.block().number());
  });
}

void Cursors::declare(const CommandContext& context, const ast::CursorStatement& statement) {
  const ast::Name& name = statement.name;
  if (cursors_.contains(name.text))
    failAs(states::duplicateCursor, name.position, ErrorCode::BadCursor,
           "The cursor {} has already been declared.", quoteIfNeeded(name.text));
  Declared declared{std::make_unique<Cursor>(session_, *this, statement, context.binds)};
  if (session_.isPostgres()) {
    if (!statement.isHeld && session_.block().commitsEachStatement())
      fail(ErrorCode::NoTransaction,
           "A cursor needs a transaction. Run BEGIN first, or declare it WITH HOLD.");
    declared.cursor->open(context.cancellation);
    if (!statement.isHeld) declared.transaction = session_.block().number();
    declared.isUndone = session_.block().watchForUndo();
  }
  cursors_.emplace(name.text, std::move(declared));
}

void Cursors::execute(const CommandContext& context, const ast::CursorStatement& statement,
                      std::optional<StoredResult>& fetched) {
  using enum ast::CursorStatement::Action;
  const ast::Name& name = statement.name;
  const auto require = [&](bool holds, std::string_view problem) {
    if (!holds)
      failAt(name.position, ErrorCode::BadCursor, "The cursor {} {}.", quoteIfNeeded(name.text),
             problem);
  };
  switch (statement.action) {
    case Declare: return declare(context, statement);
    case Open:
      require(!find(name).isOpen(), "is already open");
      return find(name).open(context.cancellation);
    case Fetch:
    case Move:
      require(find(name).isOpen(), "is not open");
      context.outcome.count = find(name).move(
          statement.motion, countOf(context, statement), context.cancellation,
          statement.action == Fetch ? &fetched.emplace(columnsOf(name)).rows() : nullptr);
      return;
    case CloseAll: return cursors_.clear();
    case Close: (void)find(name); cursors_.erase(name.text);
  }
}

}  // namespace bennu
