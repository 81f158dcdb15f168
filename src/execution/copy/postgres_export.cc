// Writes rows in PostgreSQL's text, CSV or binary format of COPY.
#include <algorithm>

#include "base/common/bytes.h"
#include "base/schema/postgres_names.h"
#include "base/types/postgres_binary.h"
#include "execution/copy/export.h"
#include "execution/copy/postgres_rows.h"

namespace bennu {
namespace {

class PostgresBinaryExport final : public Export {
 public:
  // The header, which has no flags and no extension, goes out with the first row.
  PostgresBinaryExport(std::span<const ResultColumn> columns, const CopyOptions& options,
                       files::ByteSink& out)
      : columns_(columns),
        style_(*options.postgresStyle),
        out_(out),
        row_(std::string(binaryCopySignature).append(8, '\0')) {}

  void add(const Batch& batch) override {
    for (std::size_t row = 0; row < batch.size; ++row) {
      appendBigEndian(row_, columns_.size(), sizeof(std::int16_t));
      for (std::size_t i = 0; i < columns_.size(); ++i)
        postgres::appendField(row_, batch.columns[i], row, columns_[i].type, /*isBinary=*/true,
                              style_);
      out_.append(row_);
      row_.clear();
    }
  }

  void finish() override { out_.append(row_.append("\xFF\xFF")); }

 private:
  std::span<const ResultColumn> columns_;
  const postgres::Style& style_;
  files::ByteSink& out_;
  std::string row_;
};

class PostgresTextExport final : public Export {
 public:
  PostgresTextExport(std::span<const ResultColumn> columns, const CopyOptions& options,
                     files::ByteSink& out)
      : columns_(columns),
        options_(options),
        out_(out),
        delimiter_(options.delimiter.value_or(',')),
        isAlwaysQuoted_(columns.size(), options.forceQuote.contains("*")) {
    for (const std::string& name : options.forceQuote) {
      const auto column = std::ranges::find_if(columns, [&](const ResultColumn& each) {
        return each.label == name || each.label == postgres::swapCase(name);
      });
      if (column != columns.end()) {
        isAlwaysQuoted_[column - columns.begin()] = true;
      } else if (name != "*") {
        fail(ErrorCode::ColumnNotFound, "The COPY has no column {}.", quoteIfNeeded(name));
      }
    }
    if (!options.hasHeader.value_or(true)) return;
    for (const ResultColumn& column : columns) addField(column.label, /*isQuoted=*/false);
    endRow();
  }

  void add(const Batch& batch) override {
    for (std::size_t row = 0; row < batch.size; ++row) {
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (batch.columns[i].isNull(row)) {
          row_.append(options_.nullText) += delimiter_;
          continue;
        }
        field_.clear();
        postgres::appendText(field_, batch.columns[i], row, columns_[i].type,
                             *options_.postgresStyle);
        addField(field_, isAlwaysQuoted_[i]);
      }
      endRow();
    }
  }

 private:
  void addField(std::string_view text, bool isQuoted) {
    if (options_.format == CopyOptions::Format::Text) {
      addEscaped(text);
    } else if (isQuoted || needsQuotes(text)) {
      addQuoted(text);
    } else {
      row_ += text;
    }
    row_ += delimiter_;
  }

  void addEscaped(std::string_view text) {
    constexpr std::string_view letters = "btnvfr";
    for (const char byte : text) {
      const bool isControl = byte >= '\b' && byte <= '\r';
      if (isControl || byte == '\\' || byte == delimiter_) row_ += '\\';
      row_ += isControl ? letters[byte - '\b'] : byte;
    }
  }

  [[nodiscard]] bool needsQuotes(std::string_view text) const {
    return text == options_.nullText || (text == "\\." && columns_.size() == 1) ||
           std::ranges::any_of(text, [&](char byte) {
             return byte == delimiter_ || byte == options_.quote || byte == '\n' || byte == '\r';
           });
  }

  void addQuoted(std::string_view text) {
    const char escape = options_.escape.value_or(options_.quote);
    row_ += options_.quote;
    for (const char byte : text) {
      if (byte == options_.quote || byte == escape) row_ += escape;
      row_ += byte;
    }
    row_ += options_.quote;
  }

  // A line break takes the place of the delimiter after the last field.
  void endRow() {
    if (!row_.empty()) row_.pop_back();
    out_.append(row_ += '\n');
    row_.clear();
  }

  std::span<const ResultColumn> columns_;
  const CopyOptions& options_;
  files::ByteSink& out_;
  char delimiter_;
  std::vector<bool> isAlwaysQuoted_;
  std::string row_;
  std::string field_;
};

}  // namespace

std::unique_ptr<Export> openPostgresExport(std::span<const ResultColumn> columns,
                                           const CopyOptions& options, files::ByteSink& out) {
  if (options.format == CopyOptions::Format::PostgresBinary)
    return std::make_unique<PostgresBinaryExport>(columns, options, out);
  return std::make_unique<PostgresTextExport>(columns, options, out);
}

}  // namespace bennu
