// Writes rows as text that a load with the same options reads back as the same values.
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/time/time.h>
#include <nlohmann/json.hpp>

#include <bennu/spreadsheet.h>
#include <algorithm>
#include <cmath>

#include "base/common/text.h"
#include "base/functions/date_pattern.h"
#include "base/types/array_value.h"
#include "base/types/calendar.h"
#include "base/types/value_text.h"
#include "execution/copy/export.h"

namespace bennu {
namespace {

class CsvExport final : public Export {
 public:
  CsvExport(std::span<const ResultColumn> columns, const CopyOptions& options, files::ByteSink& out)
      : columns_(columns),
        options_(options),
        out_(out),
        delimiter_(options.delimiter.value_or(',')),
        special_{delimiter_, options.quote, '\n', '\r'} {
    if (!options.datePattern.empty()) dates_.emplace(options.datePattern);
    if (!options.hasHeader.value_or(true)) return;
    for (const ResultColumn& column : columns) {
      if (&column != columns.data()) text_ += delimiter_;
      addText(column.label, /*mayBeFormula=*/true);
    }
    out_.append(text_ += '\n');
  }

  void add(const Batch& batch) override {
    text_.clear();
    for (std::size_t row = 0; row < batch.size; ++row) {
      const std::size_t start = text_.size();
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (i > 0) text_ += delimiter_;
        addField(batch.columns[i], row, columns_[i].type);
      }
      if (!isPostgresText() && !options_.isForPostgres &&
          text_.size() - start == columns_.size() - 1)
        text_.insert(start, nullRowMark);
      text_ += '\n';
    }
    out_.append(text_);
  }

 private:
  [[nodiscard]] bool isPostgresText() const { return options_.format == CopyOptions::Format::Text; }

  void addField(const Vector& values, std::size_t row, const DataType& type) {
    if (values.isNull(row)) {
      text_ += options_.nullText;
    } else if (type.isText() || type.isJson()) {
      addText(values.at<std::string_view>(row), /*mayBeFormula=*/true);
    } else {
      addText(type.isArray() ? formatArray(values.at<std::string_view>(row), type)
                             : formatValue(values, row, type),
              /*mayBeFormula=*/type.isBinary());
    }
  }

  [[nodiscard]] std::string formatValue(const Vector& values, std::size_t row,
                                        const DataType& type) const {
    if (type.isBinary()) return formatBinary(values.at<std::string_view>(row));
    if (type.isTemporal() && dates_)
      return dates_->format(values.physical == Physical::Timestamp
                                ? values.at<Timestamp>(row)
                                : calendar::fromMillis(values.at<std::int64_t>(row)));
    std::string text = withPhysical(values.physical,
                                    [&]<typename T>() { return toText(values.at<T>(row), type); });
    if (type.isNumber()) std::ranges::replace(text, '.', options_.decimalSeparator);
    return text;
  }

  [[nodiscard]] std::string formatBinary(std::string_view bytes) const {
    switch (options_.binary) {
      case CopyOptions::Binary::Base64: return absl::Base64Escape(bytes);
      case CopyOptions::Binary::Hex:
        return (isPostgresText() || options_.isForPostgres ? "\\x" : "") + text::toHex(bytes);
      case CopyOptions::Binary::Ascii: break;
    }
    return std::string(bytes);
  }

  // Formats an array as JSON. Numbers that a JSON reader might round are written in quotes.
  [[nodiscard]] std::string formatArray(std::string_view array, const DataType& type) const {
    const DataType element = type.elementType();
    const VectorBuffer elements = arrays::decode(array, type);
    std::string list = "[";
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (i > 0) list += ',';
      const std::string text =
          elements.isNull(i) ? "null" : formatValue(elements.view(i), 0, element);
      const bool isBare = elements.isNull(i) || element.isIntegral() ||
                          element.id == TypeId::Boolean ||
                          (element.id == TypeId::Double && options_.decimalSeparator == '.' &&
                           std::isfinite(elements.data<double>()[i]));
      if (!isBare && !text::isValidUtf8(text))
        fail(ErrorCode::IllegalData,
             "An array of bytes that are not text needs another BINARY_ENCODING.");
      list += isBare ? text : nlohmann::json(text).dump();
    }
    return list + ']';
  }

  // Appends a field, quoted or escaped as necessary.
  void addText(std::string_view value, bool mayBeFormula) {
    std::string guarded;
    if (mayBeFormula && options_.guardsFormulas() && needsFormulaGuard(value))
      value = guarded.append("'").append(value);
    if (isPostgresText()) {
      text_ += absl::StrReplaceAll(
          value,
          {{"\\", "\\\\"},
           {"\n", "\\n"},
           {"\r", "\\r"},
           {{&delimiter_, 1}, delimiter_ == '\t' ? "\\t" : fmt::format("\\{:03o}", delimiter_)}});
      return;
    }
    const bool escapes = options_.escape && value.find(*options_.escape) != std::string_view::npos;
    if (!escapes && !text::trimWhitespace(value).empty() && value != options_.nullText &&
        value != nullRowMark && value != "\\." &&
        value.find_first_of(special_) == std::string_view::npos) {
      text_ += value;
      return;
    }
    text_ += options_.quote;
    for (const char byte : value) {
      if (byte == options_.quote || byte == options_.escape)
        text_ += options_.escape.value_or(options_.quote);
      text_ += byte;
    }
    text_ += options_.quote;
  }

  std::span<const ResultColumn> columns_;
  const CopyOptions& options_;
  files::ByteSink& out_;
  char delimiter_;
  std::string special_;
  std::optional<DatePattern> dates_;
  std::string text_;
};

}  // namespace

std::unique_ptr<Export> openCsvExport(std::span<const ResultColumn> columns,
                                      const CopyOptions& options, files::ByteSink& out) {
  return std::make_unique<CsvExport>(columns, options, out);
}

}  // namespace bennu
