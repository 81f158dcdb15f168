#include <bennu/spreadsheet.h>

#include "interfaces/shell/names.h"
#include "interfaces/shell/printer.h"
#include "interfaces/shell/terminal_text.h"

namespace bennu::shell {
namespace {

// This marks a row that has only NULLs. COPY would skip such a row if all its fields were empty.
constexpr std::string_view nullRowMark = "\\N";

class Line {
 public:
  Line(const Settings& settings, Output& out)
      : settings_(settings), out_(out), delimiter_(settings.format == Format::Tsv ? '\t' : ',') {}

  void addNull() {
    if (fields_++ > 0) text_ += delimiter_;
  }

  // Appends a field. The value is written exactly, except that control characters are escaped for a
  // terminal. If `mayBeFormula` and the spreadsheet-safe setting are both on, text that looks like
  // a formula gets a leading apostrophe.
  void add(std::string_view given, bool mayBeFormula) {
    addNull();
    std::string value = out_.isTerminal() ? printable(given) : std::string(given);
    if (mayBeFormula && settings_.isSafeForSpreadsheets && needsFormulaGuard(value))
      value.insert(0, "'");
    const bool isBare =
        value.find_first_not_of(" \t") != std::string::npos && value != nullRowMark &&
        value.find_first_of(std::string{delimiter_, '"', '\r', '\n'}) == std::string::npos;
    text_ += isBare ? value : inDoubleQuotes(value);
  }

  void finish() {
    if (text_.size() + 1 == fields_) text_.insert(0, nullRowMark);
    out_.write(text_ += '\n');
    text_.clear();
    fields_ = 0;
  }

 private:
  const Settings& settings_;
  Output& out_;
  char delimiter_;
  std::string text_;
  std::size_t fields_ = 0;
};

}  // namespace

std::int64_t printSeparated(const PrintableResult& printed, const Settings& settings, Output& out) {
  using Kind = PrintableResult::Kind;
  ResultSet& rows = printed.rows;
  Line line(settings, out);
  for (const PrintableResult::Column& column : printed.columns)
    line.add(column.label, /*mayBeFormula=*/true);
  line.finish();

  std::int64_t count = 0;
  for (; rows.next(); ++count) {
    for (const auto& [index, label, kind] : printed.columns) {
      if (rows.isNull(index)) {
        line.addNull();
      } else if (kind == Kind::Binary || kind == Kind::Array) {
        line.add(
            kind == Kind::Array ? jsonOf(rows.getArray(index)) : base64Of(rows.getBytes(index)),
            /*mayBeFormula=*/true);
      } else {
        line.add(rows.getStringView(index), /*mayBeFormula=*/kind == Kind::Text);
      }
    }
    line.finish();
  }
  return count;
}

}  // namespace bennu::shell
