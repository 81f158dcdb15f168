#include "peers/duckdb.h"

#include <fmt/format.h>

#include <chrono>
#include <sstream>
#include <string>

namespace bench {
namespace {

constexpr std::string_view timerPrefix = "Run Time (s): real ";
constexpr std::string_view endMarker = "end-of-statement";

AnswerRow parseRow(const std::string& line) {
  AnswerRow row;
  std::istringstream cells(line);
  for (std::string cell; std::getline(cells, cell, '|');) row.push_back(withTimeInMillis(cell));
  return row;
}

}  // namespace

DuckDb::DuckDb(const std::filesystem::path& directory)
    : shell_({"duckdb", "-no-init", "-batch", "-bail", "-list", "-noheader",
              directory / "data.duckdb"}) {
  shell_.writeLine(".timer on");
  run("SET enable_progress_bar = false");
}

Turn DuckDb::run(std::string_view sql) {
  shell_.writeLine(fmt::format("{};\n.print {}", sql, endMarker));
  Turn turn;
  for (std::string line = shell_.readLine(); line != endMarker; line = shell_.readLine()) {
    if (line.starts_with(timerPrefix)) {
      turn.seconds = std::stod(line.substr(timerPrefix.size()));
    } else {
      turn.answer.push_back(parseRow(line));
    }
  }
  return turn;
}

std::string withTimeInMillis(const std::string& cell) {
  constexpr std::size_t dayLength = std::string_view("2024-03-01").size();
  std::istringstream text(cell.size() == dayLength ? cell + " 00:00:00" : cell);
  std::chrono::sys_time<std::chrono::milliseconds> time;
  text >> std::chrono::parse("%F %T", time);
  return text.fail() ? cell : std::to_string(time.time_since_epoch().count());
}

}  // namespace bench
