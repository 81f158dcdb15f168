#include "execution/suppliers/layout_guess.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/common/error.h"
#include "base/schema/outside_names.h"
#include "execution/copy/csv_sample.h"
#include "execution/copy/field_reader.h"
#include "execution/suppliers/type_guess.h"

namespace bennu {
namespace {

bool isValue(const files::CsvField& field) {
  TypeGuess guess;
  guess.add(text::isValidUtf8(field.text) ? field.text : "");
  return !guess.type(NumberStyle::Grouped).isText() ||
         !guess.type(NumberStyle::DecimalComma).isText();
}

// The start of a file, as parsed with one delimiter.
class Sample {
 public:
  Sample(std::string_view text, char delimiter, const CopyOptions& options)
      : options_(&options), dialect_(options.dialectWith(delimiter)) {
    constexpr std::size_t sampledRows = 100;
    rows_ = sampleRows(std::string(text), dialect_, options, sampledRows);
    std::map<std::size_t, std::size_t> counts;
    for (const SampledRow& row : rows_) ++counts[row.width()];
    for (const auto& [width, count] : counts) {
      if (count >= fitting_) std::tie(width_, fitting_) = std::pair(width, count);
    }
  }

  // Commas are common within values, and so lose a tie.
  [[nodiscard]] auto score() const {
    return std::tuple(width_ > 1 ? fitting_ : 0, width_ > 1 && dialect_.delimiter != ',', width_);
  }

  CsvLayout toLayout(TextInput& input) const {
    if (rows_.empty())
      fail(ErrorCode::IllegalData, "{} has no whole row to take the columns from.", input.name());
    const std::size_t first = firstRowOfTable();
    const bool hasHeader = options_->hasHeader.value_or(isHeader(first));
    if (first > 0 && !hasHeader) {
      fail(ErrorCode::ValueCountMismatch,
           "{} starts with a line of {} field{}, where most have {}, and no header follows it. If "
           "it is a title, give SKIP 1.",
           input.name(), rows_[0].width(), rows_[0].width() == 1 ? "" : "s", width_);
    }
    const SampledRow& top = rows_[first];
    const std::span data = std::span(rows_).subspan(first + (hasHeader ? 1 : 0));
    CsvLayout layout{
        .dialect = dialect_,
        .fields = std::vector<std::optional<std::size_t>>(data.empty() ? top.width() : width_),
        .quotesAll = top.hasNeedlessQuotes(),
        .isPadded = top.isPadded(),
        .skipsRepeatedHeader = true};
    const std::size_t last = layout.fields.size() - 1;
    const auto endsEarly = [&](const SampledRow& row) { return row.endsWithDelimiterAfter(last); };
    if (last > 0 && (top.width() == last || (hasHeader && endsEarly(top))) &&
        std::ranges::all_of(data, endsEarly))
      layout.emptyFields.push_back(last);
    for (std::size_t i = 0; hasHeader && i < std::min(top.width(), last + 1); ++i)
      layout.header.emplace_back(top.field(i).text);
    if (!std::ranges::all_of(layout.header, text::isValidUtf8))
      fail(ErrorCode::IllegalData,
           "The header of {} is not UTF-8. Name its encoding after the path, as in (ENCODING "
           "'latin1').",
           input.name());
    if (hasHeader) input.dropRows(top.end, dialect_);
    return layout;
  }

 private:
  // Returns whether the row has a field for each column. The delimiter may end only the header, or
  // only the other rows.
  [[nodiscard]] bool spansTable(std::size_t row) const {
    const auto hasOneMore = [&](const SampledRow& other) {
      return other.endsWithDelimiterAfter(width_ - 1);
    };
    return rows_[row].width() == width_ || rows_[row].endsWithDelimiterAfter(width_) ||
           (rows_[row].width() + 1 == width_ && rows_[row].width() > 1 &&
            std::ranges::all_of(std::span(rows_).subspan(row + 1), hasOneMore));
  }

  // Skips the lines of a title. A spreadsheet pads those with delimiters.
  [[nodiscard]] std::size_t firstRowOfTable() const {
    std::size_t first = 0;
    while (!spansTable(first)) ++first;
    std::size_t below = first;
    while (below < rows_.size() && rows_[below].filled == 1 && !isEmpty(rows_[below].field(0)) &&
           !isValue(rows_[below].field(0)))
      ++below;
    const bool isTitled = width_ > 1 && below < rows_.size() && spansTable(below) &&
                          rows_[below].filled + 1 >= width_ && rows_[below].filled > 1 &&
                          isHeader(below);
    return isTitled && options_->hasHeader != false ? below : first;
  }

  // A row is a header if it has no number or date. If it has, it needs a word above a column of
  // those, or a run of years.
  [[nodiscard]] bool isHeader(std::size_t index) const {
    const SampledRow& row = rows_[index];
    const std::span below = std::span(rows_).subspan(index + 1);
    std::vector<std::string_view> values;
    bool hasWordAboveValues = false;
    for (std::size_t i = 0; i < row.width(); ++i) {
      const auto has = [&](const SampledRow& other) {
        return i < other.width() && isValue(other.field(i));
      };
      const auto lacks = [&](const SampledRow& other) {
        return i < other.width() && !isEmpty(other.field(i)) && !has(other);
      };
      if (has(row)) values.push_back(row.field(i).text);
      const bool isWord =
          lacks(row) && absl::ascii_isalpha(text::trimWhitespace(row.field(i).text).front());
      hasWordAboveValues |=
          isWord && std::ranges::any_of(below, has) && std::ranges::none_of(below, lacks);
    }
    const auto isYear = [](std::string_view text) {
      return text.size() == 4 && text >= "1900" && text < "2100";
    };
    const bool areYears = values.size() > 1 && std::ranges::all_of(values, isYear) &&
                          std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
    return values.empty() || hasWordAboveValues || areYears;
  }

  const CopyOptions* options_;
  files::CsvDialect dialect_;
  std::vector<SampledRow> rows_;
  std::size_t width_ = 0;    // The most common number of fields.
  std::size_t fitting_ = 0;  // The number of rows that have it.
};

}  // namespace

CsvLayout guessLayout(TextInput& input, const CopyOptions& options) {
  std::vector<Sample> samples;
  for (const char delimiter : options.delimiter ? std::string(1, *options.delimiter) : ",;\t|") {
    if (samples.empty() || input.sample().find(delimiter) != std::string_view::npos)
      samples.emplace_back(input.sample(), delimiter, options);
  }
  return std::ranges::max_element(samples, {}, &Sample::score)->toLayout(input);
}

std::vector<std::string> fieldNamesOf(const CsvLayout& layout, const CopyOptions& options) {
  std::vector<std::string> names;
  for (const std::string& field : layout.header)
    names.emplace_back(trimmedField(withoutFormulaGuard(field, options)));
  names.resize(layout.fields.size() - layout.emptyFields.size());
  return distinctNames(std::move(names));
}

}  // namespace bennu
