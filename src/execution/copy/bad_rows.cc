#include "execution/copy/bad_rows.h"

#include "base/common/error.h"
#include "base/common/text.h"

namespace bennu {

void BadRows::report(const File& file, std::int64_t line, const SQLException& error,
                     const Column* column, std::string_view value) {
  constexpr std::size_t maxListed = 10'000;
  const std::string reason = error.getReason();
  std::string message = fmt::format("{}, line {}", file.name, line);
  if (column) {
    const std::string shown = text::isValidUtf8(value) ? text::excerpt(value) : "";
    message += ", column " + quoteIfNeeded(column->name);
    if (reason.find(shown) == std::string::npos) message += ", value '" + shown + "'";
  }
  message += ": " + reason;
  if (!areSkipped_) throw makeError(static_cast<ErrorCode>(error.getErrorCode()), message);
  const std::scoped_lock lock(mutex_);
  ++skippedCount_;
  skipped_[{file.number, line}] = "Skipped " + message;
  if (skipped_.size() > maxListed) skipped_.erase(std::prev(skipped_.end()));
}

void BadRows::requireOneDateOrder(const File& file, const Column& column, const DateOrders& seen) {
  if (seen.dayFirst.empty() && seen.monthFirst.empty()) return;
  const std::scoped_lock lock(mutex_);
  DateOrders& orders = dateOrders_[{file.number, column.id}];
  orders.add(seen);
  if (orders.dayFirst.empty() || orders.monthFirst.empty()) return;
  fail(ErrorCode::IllegalData,
       "{}, column {}: '{}' has its day first, and '{}' its month. Say which is right with "
       "DATEFORMAT 'dd/MM/yyyy' or 'MM/dd/yyyy'.",
       file.name, quoteIfNeeded(column.name), orders.dayFirst, orders.monthFirst);
}

std::vector<std::string> BadRows::takeWarnings() {
  std::vector<std::string> messages;
  for (auto& [position, message] : skipped_) messages.push_back(std::move(message));
  if (skippedCount_ > skipped_.size())
    messages.push_back(
        fmt::format("{} more bad rows were skipped.", skippedCount_ - skipped_.size()));
  return messages;
}

}  // namespace bennu
