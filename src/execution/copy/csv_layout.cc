#include "execution/copy/csv_layout.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>

#include <absl/strings/numbers.h>
#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "execution/copy/csv_sample.h"
#include "execution/copy/field_reader.h"

namespace bennu {
namespace {

using Row = SampledRow;

constexpr std::size_t sampledRows = 30;

std::string looseName(std::string_view name) {
  std::string loose = text::toUpper(name);
  std::erase_if(loose, [](char byte) { return byte == ' ' || byte == '_' || byte == '-'; });
  return loose;
}

// Returns whether `text` holds the name, as "full name" holds NAME.
bool resemblesName(std::string_view text, const std::string& name) {
  return name.size() > 2 && text::isValidUtf8(text) &&
         looseName(text).find(looseName(name)) != std::string::npos;
}

// The start of a file, as parsed with one candidate delimiter.
class DelimiterCandidate {
 public:
  DelimiterCandidate(std::string sample, char delimiter, const LoadTarget& target,
                     const CopyOptions& options)
      : target_(&target), options_(&options), dialect_(options.dialectWith(delimiter)) {
    for (Row& row : sampleRows(std::move(sample), dialect_, options, sampledRows))
      add(std::move(row));
    if (options.hasHeader != false) findHeader();
    findTrailingDelimiter();
  }

  // Scores this delimiter. A greater score means that it is more likely to be the right one.
  [[nodiscard]] auto score() const {
    const std::size_t width = expectedWidth();
    const auto fitting = std::ranges::count(dataRows(), width + hasTrailingDelimiter_, &Row::width);
    const auto readable =
        header_ ? 0
                : std::ranges::count_if(dataRows(), [&](const Row& row) { return isData(row); });
    // A delimiter that appears nowhere in the file has no evidence in its favour.
    const std::size_t widest =
        rows_.empty() || width == 1 ? 0 : std::ranges::max(rows_, {}, &Row::width).width();
    return std::tuple(header_ ? rows_[*header_].names : 0, width == 1 ? 0 : fitting,
                      width == 1 ? 0 : readable, fitting > 0 ? 0 : widest);
  }

  [[nodiscard]] char delimiter() const { return dialect_.delimiter; }

  // Returns whether a column of numbers has a field such as 3,50.
  [[nodiscard]] bool hasDecimalComma() const {
    return std::ranges::any_of(rows_, [&](const Row& row) {
      return std::ranges::any_of(std::views::iota(std::size_t{0}, row.width()),
                                 [&](std::size_t i) { return isNumberWithComma(row, i); });
    });
  }

  // Returns the layout that this delimiter implies, and drops the header and any title from
  // `input`.
  CsvLayout toLayout(TextInput& input) const {
    CsvLayout layout{.dialect = dialect_,
                     .quotesAll = !rows_.empty() && rows_[header_.value_or(0)].hasNeedlessQuotes()};
    for (std::size_t i = 0; i < target_->columns.size(); ++i) layout.fields.emplace_back(i);
    header_ ? readHeader(layout, input) : requireNoUnknownHeader(input.name());
    if (hasTrailingDelimiter_) {
      layout.emptyFields.push_back(layout.fields.size());
      layout.fields.emplace_back();
    }
    return layout;
  }

 private:
  [[nodiscard]] std::span<const Row> dataRows() const {
    return std::span(rows_).subspan(header_ ? *header_ + 1 : 0);
  }

  [[nodiscard]] std::size_t expectedWidth() const {
    return header_ ? rows_[*header_].width() : target_->columns.size();
  }

  // An empty field too many is accepted only if every row has one. In a single row, it may be the
  // sign of a delimiter within a value.
  void findTrailingDelimiter() {
    if (header_ && !dataRows().empty() && std::ranges::all_of(dataRows(), [&](const Row& row) {
          return rows_[*header_].endsWithDelimiterAfter(row.width());
        })) {
      rows_[*header_].parsed.columns.pop_back();
      rows_[*header_].named.pop_back();
    }

    hasTrailingDelimiter_ = !dialect_.keepsEmptyLines && !dataRows().empty() &&
                            std::ranges::all_of(dataRows(), [&](const Row& row) {
                              return row.endsWithDelimiterAfter(expectedWidth());
                            });
  }

  void readHeader(CsvLayout& layout, TextInput& input) const {
    const Row& header = rows_[*header_];
    if (std::ranges::any_of(std::span(rows_).first(*header_), [&](const Row& row) {
          return isData(row) && row.filled == row.width();
        })) {
      fail(ErrorCode::IllegalData,
           "{} has a row that names the columns below one that could be data. Give SKIP for a "
           "title, or HEADER FALSE.",
           input.name());
    }
    if (target_->areListed ? hasEveryColumn(header) : header.isAllNames()) {
      layout.fields = header.named;
      for (std::size_t i = 0; !target_->areListed && i < header.width(); ++i) {
        if (!header.named[i] && (i > 0 || !startsWithRowNumbers(header)))
          layout.emptyFields.push_back(i);
      }
      requireDistinct(header, input.name());
    } else if (options_->hasHeader != true || !mayMatchByPosition(header)) {
      failUnknownName(header, input.name());
    }
    for (std::size_t i = 0; i < header.width(); ++i)
      layout.header.emplace_back(header.field(i).text);
    layout.isPadded = !dialect_.keepsEmptyLines && header.isPadded();
    input.dropRows(header.end, dialect_);
  }

  [[nodiscard]] bool hasEveryColumn(const Row& row) const {
    return std::ranges::all_of(
        std::views::iota(std::size_t{0}, target_->columns.size()),
        [&](std::size_t column) { return std::ranges::count(row.named, column) > 0; });
  }

  // pandas and R write a first column with no name, which numbers the rows. Numbers with gaps count
  // only if the table has no column left that they could belong to.
  [[nodiscard]] bool startsWithRowNumbers(const Row& header) const {
    std::vector<std::int64_t> numbers;
    for (const Row& row : dataRows()) {
      if (!absl::SimpleAtoi(row.field(0).text, &numbers.emplace_back())) return false;
    }
    const auto isGap = [](std::int64_t left, std::int64_t right) {
      return right <= left || right - 1 != left;
    };
    return !numbers.empty() && (hasEveryColumn(header) ||
                                ((numbers.front() == 0 || numbers.front() == 1) &&
                                 std::ranges::adjacent_find(numbers, isGap) == numbers.end()));
  }

  // A header with other names than the table's would be a valid row if the columns are all text.
  void requireNoUnknownHeader(const std::string& file) const {
    if (options_->hasHeader || dialect_.keepsEmptyLines || rows_.empty() || !isData(rows_.front()))
      return;
    const Row& first = rows_.front();
    std::size_t resembling = 0;
    bool standsOut = false;
    for (std::size_t i = 0; i < target_->columns.size(); ++i) {
      const Column& column = target_->columns[i];
      if (!column.type.isText() && !isEmpty(first.field(i))) return;
      resembling += resemblesName(first.field(i).text, column.name);
      standsOut |= hasOnlyCodesBelowFirstRow(i);
    }
    if (first.names == 0 && resembling < 2 && !(standsOut && first.hasOnlyWords())) return;
    fail(ErrorCode::IllegalData,
         "The first line of {} could be a header, but its names are not those of the columns of "
         "{}. Give HEADER TRUE to go by place, or HEADER FALSE if the line is data.",
         file, target_->table.name.toSql());
  }

  [[nodiscard]] bool hasOnlyCodesBelowFirstRow(std::size_t field) const {
    static const re2::LazyRE2 code{R"([\w@.:/+-]*\d[\w@.:/+-]*)"};
    return rows_.size() > 1 &&
           std::ranges::all_of(std::span(rows_).subspan(1), [&](const Row& row) {
             return field < row.width() && RE2::FullMatch(row.field(field).text, *code);
           });
  }

  [[nodiscard]] bool isNumberWithComma(const Row& row, std::size_t field) const {
    static const re2::LazyRE2 number{R"( *[-+]?[\d.,' ]*\d,\d+(\.\d+)? *)"};
    return field < target_->columns.size() && target_->columns[field].type.isNumber() &&
           RE2::FullMatch(row.field(field).text, *number);
  }

  void add(Row sampled) {
    Row& row = rows_.emplace_back(std::move(sampled));
    for (std::size_t i = 0; i < row.width(); ++i) {
      row.named.push_back(
          findColumnNamed(target_->columns, withoutFormulaGuard(row.field(i).text, *options_)));
      row.names += row.named.back().has_value();
    }
  }

  // A number with a comma counts as data, so that the comma does not pass for the delimiter.
  [[nodiscard]] bool isData(const Row& row) const {
    const std::size_t width = target_->columns.size();
    if (row.width() != width && !row.endsWithDelimiterAfter(width)) return false;
    try {
      for (std::size_t i = 0; i < width; ++i) {
        if (!isNumberWithComma(row, i))
          (void)FieldReader(target_->columns[i], *options_).read(row.parsed.columns[i]);
      }
      return true;
    } catch (const SQLException&) {
      return false;
    }
  }

  // The test is lenient, because a header with a misspelt name must not be loaded as a row of data.
  [[nodiscard]] bool looksLikeHeader(const Row& row) const {
    if (target_->areListed && hasEveryColumn(row)) return true;
    if (row.names == 0 || row.names * 2 < row.filled) return false;
    std::size_t inPlace = 0;
    for (std::size_t i = 0; i < row.width(); ++i) inPlace += row.named[i] == i;
    return row.isAllNames() || row.names > 1 || inPlace > 0 || !isData(row);
  }

  void findHeader() {
    for (std::size_t i = 0; i < rows_.size() && !header_; ++i) {
      // A title that is just the name of a column is narrower than the header below it.
      const bool isNarrow = rows_[i].filled == 1 && i + 1 < rows_.size() && rows_[i + 1].names > 1;
      if (looksLikeHeader(rows_[i]) && !isNarrow) header_ = i;
      // Below rows of data, a field that happens to equal a column's name is just a value.
      if (!header_ && i > 0 && rows_[i].filled > 1 && isData(rows_[i])) break;
    }
    if (header_ && *header_ > 0 && !rows_[*header_].isAllNames() && isData(rows_.front()))
      header_.reset();
    if (!header_ && options_->hasHeader == true && !rows_.empty()) header_ = 0;
  }

  // Returns whether the header has the right width, and nothing in it suggests that the columns are
  // in another order.
  [[nodiscard]] bool mayMatchByPosition(const Row& header) const {
    for (std::size_t i = 0; !target_->areListed && i < header.width(); ++i) {
      if (header.named[i] && header.named[i] != i) return false;
    }
    return header.width() == target_->columns.size();
  }

  static void requireDistinct(const Row& header, const std::string& file) {
    std::set<std::size_t> seen;
    for (std::size_t i = 0; i < header.width(); ++i) {
      if (header.named[i] && !seen.insert(*header.named[i]).second)
        fail(ErrorCode::DuplicateColumn, "The header of {} has '{}' twice.", file,
             text::excerpt(header.field(i).text));
    }
  }

  [[noreturn]] void failUnknownName(const Row& header, const std::string& file) const {
    std::vector<std::string> names;
    for (const Column& column : target_->columns) names.push_back(column.name);
    for (std::size_t i = 0; i < header.width(); ++i) {
      const std::string_view name = text::trimWhitespace(header.field(i).text);
      if (header.named[i] || name.empty()) continue;
      if (!text::isValidUtf8(name))
        fail(ErrorCode::IllegalData,
             "The header of {} is not UTF-8. Name its encoding, as in ENCODING 'latin1'.", file);
      fail(ErrorCode::ColumnNotFound,
           "The header of {} has '{}', which is no column {} {}.{} To go by place, give HEADER "
           "TRUE and list the columns; if the line is data, HEADER FALSE.",
           file, text::excerpt(name), target_->areListed ? "listed for" : "of",
           target_->table.name.toSql(), didYouMean(text::toUpper(name), names));
    }
    fail(ErrorCode::ValueCountMismatch,
         "The header of {} has {} of the {} columns that are listed.", file, header.names,
         names.size());
  }

  const LoadTarget* target_;
  const CopyOptions* options_;
  files::CsvDialect dialect_;
  std::vector<Row> rows_;  // The sampled rows that are not blank.
  std::optional<std::size_t> header_;
  bool hasTrailingDelimiter_ = false;
};

}  // namespace

QuoteCheck::QuoteCheck(const files::CsvDialect& dialect) : quote_(dialect.quote) {
  if (!quote_) return;
  const auto literal = [](char byte) {
    return fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
  };
  const bool escapes = dialect.escape && dialect.escape != quote_;
  const std::string escape = escapes ? literal(*dialect.escape) : "";
  const std::string pattern = fmt::format(
      R"((?s)(?:(?:{q}(?:[^{q}{e}]|{q}{q}{escaped})*{q} *|(?:[^{q}{d}{e}\r\n]{escaped})(?:[^{d}{e}\r\n]{escaped})*)?[{d}\r\n])*)",
      fmt::arg("q", literal(*quote_)), fmt::arg("d", literal(dialect.delimiter)),
      fmt::arg("e", escape), fmt::arg("escaped", escapes ? '|' + escape + '.' : ""));
  rows_ = std::make_shared<const RE2>(pattern, RE2::Latin1);
}

bool QuoteCheck::passes(std::string_view wholeRows) const {
  return !quote_ || wholeRows.find(*quote_) == std::string_view::npos ||
         RE2::FullMatch(wholeRows, *rows_);
}

bool isBlank(const files::CsvRows& rows, std::size_t row, bool quotesAll) {
  return std::ranges::all_of(rows.columns, [&](const auto& column) {
    return isEmpty(column[row]) &&
           (!column[row].isQuoted || (quotesAll && rows.columns.size() > 1));
  });
}

std::optional<std::size_t> findColumnNamed(std::span<const Column> columns, std::string_view name) {
  constexpr std::size_t longestName = 1024;
  name = text::trimWhitespace(name);
  if (name.empty() || name.size() > longestName || !text::isValidUtf8(name)) return std::nullopt;
  auto found = std::ranges::find(columns, name, &Column::name);
  if (found != columns.end()) return found - columns.begin();
  const std::string loose = looseName(name);
  found = std::ranges::find_if(columns, [&](const Column& each) {
    return looseName(each.name) == loose || looseName(each.family + '.' + each.name) == loose;
  });
  return found == columns.end() ? std::nullopt
                                : std::optional<std::size_t>(found - columns.begin());
}

std::optional<std::size_t> LoadTarget::find(std::string_view name) const {
  if (namesInFile.empty()) return findColumnNamed(columns, name);
  const auto found = std::ranges::find(namesInFile, name);
  return found == namesInFile.end() ? std::nullopt
                                    : std::optional<std::size_t>(found - namesInFile.begin());
}

CsvLayout findLayout(TextInput& input, const LoadTarget& target, const CopyOptions& options) {
  const std::string candidates = options.delimiter ? std::string(1, *options.delimiter) : ",;\t|";
  std::vector<DelimiterCandidate> readings;
  for (const char delimiter : candidates) {
    if (readings.empty() || input.sample().find(delimiter) != std::string_view::npos)
      readings.emplace_back(std::string(input.sample()), delimiter, target, options);
  }
  std::vector<decltype(readings.front().score())> scores;
  for (const DelimiterCandidate& reading : readings) scores.push_back(reading.score());
  const auto best = std::ranges::max_element(scores);
  const DelimiterCandidate& chosen = readings[best - scores.begin()];
  const auto rival = std::ranges::find(best + 1, scores.end(), *best);
  if (rival != scores.end() && std::get<0>(*best) == 0 && std::get<1>(*best) > 0) {
    const DelimiterCandidate& other = readings[rival - scores.begin()];
    const bool hasDecimalComma = chosen.delimiter() == ',' && other.hasDecimalComma();
    if (hasDecimalComma && (options.decimalSeparator == ',' || options.thousands == ","))
      return other.toLayout(input);
    fail(ErrorCode::IllegalData,
         "The fields of {} could be separated by {:?} or by {:?}. Say which with DELIMITER{}.",
         input.name(), chosen.delimiter(), other.delimiter(),
         hasDecimalComma ? ", or give DECIMAL_SEPARATOR ',' if its numbers have a decimal comma"
                         : "");
  }
  return chosen.toLayout(input);
}

}  // namespace bennu
