#include "extensions/arrow/csv_parser.h"

#include <arrow/buffer.h>
#include <arrow/csv/chunker.h>
#include <arrow/csv/parser.h>

#include <stdexcept>

namespace bennu::files {
namespace {

arrow::csv::ParseOptions optionsOf(const CsvDialect& dialect) {
  arrow::csv::ParseOptions options;
  options.delimiter = dialect.delimiter;
  options.quoting = dialect.quote.has_value();
  options.quote_char = dialect.quote.value_or('"');
  options.escaping = dialect.escape && dialect.escape != dialect.quote;
  options.escape_char = dialect.escape.value_or('\\');
  options.ignore_empty_lines = !dialect.keepsEmptyLines;
  return options;
}

void require(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

}  // namespace

std::optional<CsvRows> parseRows(std::string_view text, const CsvDialect& dialect,
                                 std::size_t width, std::size_t maxRows) {
  const auto parser = std::make_shared<arrow::csv::BlockParser>(
      optionsOf(dialect), width == 0 ? -1 : static_cast<std::int32_t>(width),
      /*first_row=*/-1, static_cast<std::int32_t>(maxRows));
  std::uint32_t bytes = 0;
  const arrow::Status status = parser->Parse(text, &bytes);
  if (status.IsInvalid()) return std::nullopt;
  require(status);

  CsvRows rows{
      .count = static_cast<std::size_t>(parser->num_rows()), .bytes = bytes, .owner = parser};
  for (std::int32_t i = 0; rows.count > 0 && i < parser->num_cols(); ++i) {
    std::vector<CsvField>& column = rows.columns.emplace_back();
    column.reserve(rows.count);
    require(
        parser->VisitColumn(i, [&](const std::uint8_t* data, std::uint32_t size, bool isQuoted) {
          column.push_back({{reinterpret_cast<const char*>(data), size}, isQuoted});
          return arrow::Status::OK();
        }));
  }
  return rows;
}

std::size_t endOfRows(std::string_view text, const CsvDialect& dialect) {
  arrow::csv::ParseOptions options = optionsOf(dialect);
  // If the text can have no quoted or escaped line break, Arrow need not scan it from the start.
  options.newlines_in_values =
      options.escaping || (dialect.quote && text.find(*dialect.quote) != std::string_view::npos);
  // Arrow's search for a quote stops at a NUL, so it is given a copy that has no NULs.
  std::string withoutNuls;
  if (options.newlines_in_values && text.find('\0') != std::string_view::npos) {
    withoutNuls = text;
    std::ranges::replace(withoutNuls, '\0', 'x');
    text = withoutNuls;
  }
  std::shared_ptr<arrow::Buffer> whole;
  std::shared_ptr<arrow::Buffer> rest;
  require(arrow::csv::MakeChunker(options)->Process(std::make_shared<arrow::Buffer>(text), &whole,
                                                    &rest));
  return whole->size();
}

}  // namespace bennu::files
