#include "engine/commands/cursors.h"

#include <absl/cleanup/cleanup.h>

#include "base/types/cast.h"
#include "engine/commands/command.h"

namespace bennu {
namespace {

std::uint64_t countOf(const ast::CursorStatement& fetch, std::span<const TypedValue> binds) {
  if (!fetch.count) return 1;
  const auto* literal = fetch.count->as<ast::Literal>();
  const TypedValue& count = literal ? literal->value : binds[fetch.count->as<ast::Bind>()->index];
  if (!count.type.isIntegral() || count.value.isNull() || count.value.as<std::int64_t>() < 0) {
    failAt(fetch.count->position, ErrorCode::TypeMismatch, "FETCH needs a whole number of rows.");
  }
  return count.value.as<std::int64_t>();
}

}  // namespace

class Cursors::Cursor {
 public:
  Cursor(Session& session, Cursors& cursors, std::string_view sql,
         std::span<const TypedValue> binds)
      : budget_(session.engine().memory()),
        binds_(binds.begin(), binds.end()),
        command_(session, cursors, sql),
        columns_(command_.describe(binds).columns) {
    cancellation_.follow(nullptr);
  }

  [[nodiscard]] const std::vector<ResultColumn>& columns() const { return columns_; }
  [[nodiscard]] bool isOpen() const { return result_ != nullptr; }

  void open(const Cancellation& leader) {
    cancellation_.follow(&leader);
    const absl::Cleanup unfollow = [&] { cancellation_.follow(nullptr); };
    result_ = command_.run(binds_, cancellation_).result;
    columns_.assign(result_->columns().begin(), result_->columns().end());
    batch_ = nullptr;
    isAtEnd_ = false;
  }

  // Appends up to `count` rows to `rows`. An error closes the cursor.
  void fetch(std::uint64_t count, const Cancellation& leader, RowBuffer& rows) {
    cancellation_.follow(&leader);
    const absl::Cleanup unfollow = [&] { cancellation_.follow(nullptr); };
    absl::Cleanup closeOnError = [&] { std::exchange(result_, nullptr)->close(); };
    MemoryReservation memory(budget_);
    while (rows.size() < count && hasRows()) {
      const std::size_t taken = std::min<std::uint64_t>(count - rows.size(), batch_->size - row_);
      rows.append(batch_->columns, allRows(batch_->size).subspan(row_, taken));
      row_ += taken;
      memory.resize(rows.bytesHeld(), "FETCH");
    }
    std::move(closeOnError).Cancel();
  }

 private:
  bool hasRows() {
    if (isAtEnd_ || (batch_ && row_ < batch_->size)) return !isAtEnd_;
    batch_ = result_->next();
    row_ = 0;
    isAtEnd_ = !batch_;
    if (isAtEnd_) result_->close();
    return !isAtEnd_;
  }

  MemoryBudget& budget_;
  std::vector<TypedValue> binds_;
  Cancellation cancellation_;
  Command command_;
  std::vector<ResultColumn> columns_;
  Result* result_ = nullptr;
  const Batch* batch_ = nullptr;
  std::size_t row_ = 0;
  bool isAtEnd_ = false;
};

Cursors::Cursors(Session& session) : session_(session) {}
Cursors::~Cursors() = default;

Cursors::Cursor& Cursors::find(const ast::Name& name) const {
  const auto found = cursors_.find(name.text);
  if (found == cursors_.end())
    failAt(name.position, ErrorCode::BadCursor, "No cursor {} has been declared.",
           quoteIfNeeded(name.text));
  return *found->second;
}

std::vector<ResultColumn> Cursors::columnsOf(const ast::Name& name) const {
  return find(name).columns();
}

void Cursors::execute(const ast::CursorStatement& statement, std::span<const TypedValue> binds,
                      const Cancellation& cancellation, std::optional<StoredResult>& fetched) {
  const ast::Name& name = statement.name;
  const auto require = [&](bool holds, std::string_view problem) {
    if (!holds)
      failAt(name.position, ErrorCode::BadCursor, "The cursor {} {}.", quoteIfNeeded(name.text),
             problem);
  };
  switch (statement.action) {
    case ast::CursorStatement::Action::Declare:
      require(!cursors_.contains(name.text), "has already been declared");
      cursors_.emplace(name.text,
                       std::make_unique<Cursor>(session_, *this, statement.query, binds));
      return;
    case ast::CursorStatement::Action::Open:
      require(!find(name).isOpen(), "is already open");
      return find(name).open(cancellation);
    case ast::CursorStatement::Action::Fetch:
      require(find(name).isOpen(), "is not open");
      return find(name).fetch(countOf(statement, binds), cancellation,
                              fetched.emplace(columnsOf(name)).rows());
    case ast::CursorStatement::Action::CloseAll: return cursors_.clear();
    case ast::CursorStatement::Action::Close: (void)find(name); cursors_.erase(name.text);
  }
}

}  // namespace bennu
