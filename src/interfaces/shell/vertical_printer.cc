#include "interfaces/shell/printer.h"
#include "interfaces/shell/terminal_text.h"

#include <algorithm>

namespace bennu::shell {

std::int64_t printVertical(const PrintableResult& printed, const Settings& settings, Output& out) {
  std::vector<std::string> labels;
  std::size_t width = 0;
  for (const PrintableResult::Column& column : printed.columns)
    width = std::max(width, displayWidth(labels.emplace_back(printable(column.label))));
  for (std::string& label : labels) label.append(width - displayWidth(label) + 2, ' ');

  std::int64_t count = 0;
  for (; printed.rows.next(); ++count) {
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const int index = printed.columns[i].index;
      out.write(labels[i], Output::Style::Heading);
      printed.rows.isNull(index) ? out.write(printable(settings.nullText), Output::Style::Faint)
                                 : out.write(printable(printed.rows.getStringView(index)));
      out.write("\n");
    }
    out.write("\n");
  }
  return count;
}

}  // namespace bennu::shell
