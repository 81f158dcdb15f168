#include "engine/monitoring/monitor.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <utility>

#include "base/common/clock.h"
#include "base/common/text.h"

namespace bennu {
namespace {

using Clock = StatementTrace::Clock;
using cells::number;

constexpr std::size_t maxLogged = 1000;

std::string_view shortened(const std::string& sql) {
  constexpr std::size_t maxCharacters = 4096;
  return text::firstCharacters(sql, maxCharacters);
}

double millisOf(Clock::duration time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

std::int64_t wallMillisOf(Clock::time_point moment) {
  return wallClockMillis() -
         std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - moment).count();
}

}  // namespace

void Monitor::add(Activity& activity) {
  const std::scoped_lock lock(mutex_);
  open_[activity.id_] = &activity;
}

void Monitor::remove(const Activity& activity) noexcept {
  const std::scoped_lock lock(mutex_);
  closed_.add(activity.counters_);
  open_.erase(activity.id_);
}

std::size_t Monitor::addUp(Counters& sum) const {
  const std::scoped_lock lock(mutex_);
  sum.add(closed_);
  for (const auto& [id, activity] : open_) sum.add(activity->counters_);
  return open_.size();
}

void Monitor::setCallback(LogCallback callback) {
  const std::scoped_lock lock(callbackMutex_);
  callback_ = std::move(callback);
}

// Calls the callback. If the callback itself runs a slow statement, it is not called again for that
// statement.
void Monitor::invokeCallback(const LogEntry& entry) {
  const std::scoped_lock lock(callbackMutex_);
  if (!callback_ || std::exchange(isInCallback_, true)) return;
  const absl::Cleanup finish = [&] { isInCallback_ = false; };
  LogCallback{callback_}(entry);
}

void Monitor::logSlow(const Activity& activity, const StatementTrace& trace,
                      int errorCode) noexcept {
  try {
    LogEntry entry{.time = Date(std::chrono::milliseconds(wallMillisOf(trace.started_))),
                   .sql = std::string(shortened(*trace.sql_)),
                   .parsing = trace.times_.parsing,
                   .planning = trace.times_.planning,
                   .execution = trace.busy_ - trace.times_.planning,
                   .rows = trace.rows_,
                   .errorCode = errorCode};
    std::string line = entry.sql;
    std::ranges::replace_if(line, [](char byte) { return absl::ascii_iscntrl(byte); }, ' ');
    absl::RemoveExtraAsciiWhitespace(&line);
    entry.message =
        fmt::format("A statement took {:.1f} ms: {}", millisOf(entry.parsing + trace.busy_), line);
    {
      const std::scoped_lock lock(mutex_);
      log_.push_back(
          {log_.empty() ? 1 : log_.back().number + 1, activity.id_, activity.tenant_, entry});
      if (log_.size() > maxLogged) log_.pop_front();
    }
    invokeCallback(entry);
  } catch (...) {  // NOLINT(bugprone-empty-catch): logging must not fail a statement.
  }
}

void Monitor::logFailure(std::string_view work, const std::exception& error) noexcept {
  try {
    const std::string message = fmt::format("{} failed: {}", work, error.what());
    const std::scoped_lock lock(callbackMutex_);
    if (std::exchange(lastFailure_, message) == message) return;
    invokeCallback({LogEntry::Kind::BackgroundFailure,
                    Date(std::chrono::milliseconds(wallClockMillis())), message});
  } catch (...) {  // NOLINT(bugprone-empty-catch): there is nowhere left to report it.
  }
}

bool Monitor::maySee(const Reader& reader, std::int64_t connection, const std::string& tenant) {
  const Activity& own = reader.activity;
  return reader.isPrivileged ? own.tenant_.empty() || own.tenant_ == tenant : own.id_ == connection;
}

void Monitor::addRunningRows(NamedRows& rows, const Reader& reader) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, activity] : open_) {
    if (!maySee(reader, id, activity->tenant_)) continue;
    const std::scoped_lock sessionLock(activity->mutex_);
    for (const StatementTrace* trace : activity->running_) {
      const Progress progress = trace->progress_->current();
      rows.add({{"CONNECTION_ID", number(id)},
                {"START_TIME", number(wallMillisOf(trace->started_))},
                {"TENANT_ID", cells::textOrNull(activity->tenant_)},
                {"QUERY", Value(shortened(*trace->sql_))},
                {"ELAPSED_MS", Value(millisOf(Clock::now() - trace->started_))},
                {"PHASE", Value(progress.phase)},
                {"PROGRESS", progress.fraction ? Value(*progress.fraction) : Value()}});
    }
  }
}

void Monitor::addLogRows(NamedRows& rows, const Reader& reader) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, connection, owner, entry] : log_) {
    if (!maySee(reader, connection, owner)) continue;
    rows.add({{"QUERY_ID", number(id)},
              {"START_TIME", number(entry.time.time_since_epoch().count())},
              {"CONNECTION_ID", number(connection)},
              {"TENANT_ID", cells::textOrNull(owner)},
              {"QUERY", Value(entry.sql)},
              {"TOTAL_MS", Value(millisOf(entry.parsing + entry.planning + entry.execution))},
              {"PARSE_MS", Value(millisOf(entry.parsing))},
              {"PLAN_MS", Value(millisOf(entry.planning))},
              {"EXECUTE_MS", Value(millisOf(entry.execution))},
              {"ROW_COUNT", number(entry.rows)},
              {"ERROR_CODE", cells::numberIf(entry.errorCode != 0, entry.errorCode)}});
  }
}

}  // namespace bennu
