#include "web_metrics/csv_file.h"

#include <fmt/chrono.h>
#include <fmt/os.h>

#include <charconv>
#include <chrono>
#include <fstream>
#include <string>

namespace bench::web_metrics {
namespace {

// Removes the next field and its `separator` from the front of `rest`, and returns the field.
std::string_view takeField(std::string_view& rest, char separator) {
  const std::string_view field = rest.substr(0, rest.find(separator));
  rest.remove_prefix(field.size() + 1);
  return field;
}

int takeNumber(std::string_view& rest, char separator) {
  const std::string_view field = takeField(rest, separator);
  int number = 0;
  std::from_chars(field.data(), field.data() + field.size(), number);
  return number;
}

std::int64_t takeDate(std::string_view& rest) {
  using namespace std::chrono;
  const year_month_day date{year(takeNumber(rest, '-')), month(takeNumber(rest, '-')),
                            day(takeNumber(rest, ' '))};
  sys_time<milliseconds> time = sys_days(date);
  time += hours(takeNumber(rest, ':'));
  time += minutes(takeNumber(rest, ':'));
  time += seconds(takeNumber(rest, ','));
  return time.time_since_epoch().count();
}

}  // namespace

void writeCsv(const std::filesystem::path& file, std::int64_t tableRows) {
  fmt::ostream out = fmt::output_file(file.string());
  for (std::int64_t index = 0; index < tableRows; ++index) {
    const auto [key, values] = rowAt(index);
    const std::chrono::sys_seconds time(std::chrono::seconds(key.date / 1'000));
    out.print("{},{},{},{:%F %T},{},{},{}\n", key.host, key.domain, key.feature, time, values.core,
              values.db, values.activeVisitor);
  }
  out.close();
}

void loadCsv(const std::filesystem::path& file, RowStore& store) {
  std::string text(std::filesystem::file_size(file), '\0');
  std::ifstream(file).read(text.data(), std::ssize(text));
  std::vector<Row> rows;
  for (std::string_view rest = text; !rest.empty();) {
    rows.push_back(
        {.key = {takeField(rest, ','), takeField(rest, ','), takeField(rest, ','), takeDate(rest)},
         .values = {takeNumber(rest, ','), takeNumber(rest, ','), takeNumber(rest, '\n')}});
  }
  store.commit(rows);
}

}  // namespace bench::web_metrics
