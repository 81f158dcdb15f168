#include "interfaces/shell/printer.h"
#include "interfaces/shell/terminal_text.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace bennu::shell {
namespace {

using Style = Output::Style;

constexpr std::size_t pageRows = 1000;
constexpr std::size_t pageBytes = 1 << 20;
constexpr std::string_view columnGap = "  ";
constexpr std::size_t narrowestText = 10;

struct Cell {
  Cell(std::string_view value, Style shownAs)
      : text(printable(value)), width(displayWidth(text)), style(shownAs) {}

  std::string text;
  std::size_t width;
  Style style;
};
using Row = std::vector<Cell>;

struct Page {
  std::vector<Row> rows;
  bool isLast = false;
};

class TablePrinter {
 public:
  TablePrinter(const PrintableResult& printed, const Settings& settings, Output& out)
      : printed_(printed), settings_(settings), out_(out) {
    for (const PrintableResult::Column& column : printed.columns) {
      const std::size_t width = labels_.emplace_back(column.label, Style::Heading).width;
      columns_.push_back({.wanted = width,
                          .least = std::min(width, narrowestText),
                          .isNumber = column.kind == PrintableResult::Kind::Number});
    }
  }

  std::int64_t run() {
    // In a short result, such as a plan, long values are wrapped over several lines instead of
    // being truncated.
    constexpr std::size_t maxRowsToWrap = 30;
    constexpr std::size_t maxWrappedLines = 10;
    std::int64_t count = 0;
    for (bool more = true; more;) {
      const Page page = readPage();
      if (count == 0 && page.isLast && page.rows.size() <= maxRowsToWrap)
        maxLines_ = maxWrappedLines;
      if (fit() || count == 0) printHeading();
      for (const Row& row : page.rows) printRow(row);
      count += std::ssize(page.rows);
      more = !page.isLast;
    }
    if (isCut_) out_.write("Not all of it fits. Try !outputformat vertical", Style::Faint);
    if (isCut_) out_.write("\n");
    return count;
  }

 private:
  struct Column {
    std::size_t wanted = 0;
    std::size_t least = 0;  // The minimum width. Numbers are never truncated.
    bool isNumber = false;
  };

  Page readPage() {
    Page page;
    ResultSet& rows = printed_.rows;
    for (std::size_t bytes = 0; page.rows.size() < pageRows && bytes < pageBytes;) {
      page.isLast = !rows.next();
      if (page.isLast) break;
      Row& row = page.rows.emplace_back();
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        const int index = printed_.columns[i].index;
        const Cell& cell = rows.isNull(index)
                               ? row.emplace_back(settings_.nullText, Style::Faint)
                               : row.emplace_back(rows.getStringView(index), Style::Plain);
        Column& column = columns_[i];
        column.wanted = std::max(column.wanted, cell.width);
        column.least = std::max(column.least,
                                column.isNumber ? cell.width : std::min(cell.width, narrowestText));
        bytes += cell.text.size();
      }
    }
    return page;
  }

  // Narrows the widest columns until all the columns fit, and omits the last columns if that is not
  // enough. Returns whether any width has changed.
  bool fit() {
    const std::size_t room = out_.width() > 0 ? out_.width() + columnGap.size() : SIZE_MAX;
    std::vector<std::size_t> widths;
    std::size_t used = 0;
    for (const Column& column : columns_) {
      if (!widths.empty() && used + column.least + columnGap.size() > room) break;
      used +=
          widths.emplace_back(room == SIZE_MAX ? column.wanted : column.least) + columnGap.size();
    }
    for (bool grows = true; grows;) {
      grows = false;
      for (std::size_t i = 0; i < widths.size() && used < room; ++i) {
        if (widths[i] == columns_[i].wanted) continue;
        ++widths[i];
        ++used;
        grows = true;
      }
    }
    isCut_ |= widths.size() < columns_.size();
    return std::exchange(widths_, widths) != widths;
  }

  void printHeading() {
    Row dashes;
    for (const std::size_t width : widths_)
      dashes.emplace_back(std::string(width, '-'), Style::Faint);
    printRow(labels_);
    printRow(dashes);
  }

  void printRow(const Row& row) {
    std::vector<std::string_view> rests;
    for (std::size_t i = 0; i < widths_.size(); ++i) rests.push_back(row[i].text);
    for (std::size_t line = 1; line == 1 || !std::ranges::all_of(rests, &std::string_view::empty);
         ++line) {
      std::size_t spaces = 0;
      for (std::size_t i = 0; i < rests.size(); ++i) {
        const std::string piece = takePiece(rests[i], widths_[i], line == maxLines_);
        const std::size_t padding = widths_[i] - displayWidth(piece);
        if (columns_[i].isNumber) spaces += padding;
        if (!piece.empty()) out_.write(std::string(std::exchange(spaces, 0), ' '));
        if (!piece.empty()) out_.write(piece, row[i].style);
        spaces += (columns_[i].isNumber ? 0 : padding) + columnGap.size();
      }
      out_.write("\n");
    }
  }

  // Removes one line's worth of text from `rest` and returns it. On the row's last line, text that
  // does not fit is replaced by an ellipsis.
  std::string takePiece(std::string_view& rest, std::size_t width, bool isLast) {
    const std::string_view piece = prefixOfWidth(rest, width);
    if (piece.size() == rest.size() || (!isLast && !piece.empty())) {
      rest.remove_prefix(piece.size());
      return std::string(piece);
    }
    isCut_ = true;
    return std::string(prefixOfWidth(std::exchange(rest, {}), width - 1)) + "…";
  }

  const PrintableResult& printed_;
  const Settings& settings_;
  Output& out_;
  Row labels_;
  std::vector<Column> columns_;
  std::vector<std::size_t> widths_;  // The widths of the columns that are shown.
  std::size_t maxLines_ = 1;
  bool isCut_ = false;
};

}  // namespace

std::int64_t printTable(const PrintableResult& printed, const Settings& settings, Output& out) {
  return TablePrinter(printed, settings, out).run();
}

}  // namespace bennu::shell
