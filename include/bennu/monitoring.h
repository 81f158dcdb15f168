// What a database tells of its work while it does it.
#pragma once

#include <bennu/timestamp.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace bennu {

// How far a statement has come. One may go through several phases, each from 0 to 1.
struct Progress {
  // "scanning", "loading", "storing", "indexing", "sealing", "moving" or "copying".
  std::string_view phase;
  std::optional<double> fraction;  // An estimate. Absent if the size of the work is not known.
};

using ProgressCallback = std::function<void(const Progress&)>;

struct LogEntry {
  enum class Kind : std::uint8_t { SlowStatement, BackgroundFailure };

  Kind kind = Kind::SlowStatement;
  Date time;            // When the statement started, or the failure came.
  std::string message;  // One line that says it all.

  // Of a statement. Its binds are not kept, and a long text is cut.
  std::string sql;
  std::chrono::nanoseconds parsing{0};
  std::chrono::nanoseconds planning{0};
  std::chrono::nanoseconds execution{0};  // Without the time between calls to next().
  std::int64_t rows = 0;                  // Those that it gave or changed.
  int errorCode = 0;
};

using LogCallback = std::function<void(const LogEntry&)>;

}  // namespace bennu
