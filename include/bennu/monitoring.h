// The progress reports and log entries that a database produces while it works.
#pragma once

#include <bennu/timestamp.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace bennu {

// The progress of a statement. A statement may go through several phases, and the fraction runs
// from 0 to 1 in each phase.
struct Progress {
  // The phase is "scanning", "loading", "storing", "indexing", "sealing", "moving" or "copying".
  std::string_view phase;
  // The estimated fraction of the phase that is done. It is absent if the total is not known.
  std::optional<double> fraction;
};

using ProgressCallback = std::function<void(const Progress&)>;

// An event that is passed to the callback of Database::setLogCallback.
struct LogEntry {
  enum class Kind : std::uint8_t { SlowStatement, BackgroundFailure };

  Kind kind = Kind::SlowStatement;
  Date time;            // The time when the statement started or the failure occurred.
  std::string message;  // A complete description of the event, on one line.

  // The remaining fields describe a slow statement. The values of its parameters are not kept, and
  // long SQL text is truncated.
  std::string sql;
  std::chrono::nanoseconds parsing{0};
  std::chrono::nanoseconds planning{0};
  std::chrono::nanoseconds execution{0};  // This excludes the time between calls to next().
  std::int64_t rows = 0;                  // The number of rows returned or changed.
  int errorCode = 0;
};

using LogCallback = std::function<void(const LogEntry&)>;

}  // namespace bennu
