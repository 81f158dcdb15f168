// Decodes messages that hold one or more rows of CSV, with no header.
#include <algorithm>
#include <utility>

#include "base/common/error.h"
#include "engine/pipelines/message_decoder.h"

namespace bennu {
namespace {

class CsvDecoder final : public MessageDecoder {
 public:
  CsvDecoder(std::size_t width, char delimiter) : dialect_{.delimiter = delimiter} {
    row_.fields.resize(width);
  }

  void decode(std::span<const kafka::Message> messages, Visitor visit) override {
    parsed_.clear();
    lines_.clear();
    for (const kafka::Message& message : messages) {
      std::string_view text = message.value.value_or("");
      if (text.starts_with(byteOrderMark)) text.remove_prefix(byteOrderMark.size());
      text = text.substr(0, text.find_last_not_of("\r\n") + 1);
      if (text.empty()) continue;
      if (text.find('\n') != std::string_view::npos || text.find('\r') != std::string_view::npos) {
        flushLines(visit);
        decodeAlone(message, text, visit);
        continue;
      }
      lines_.push_back({&message, text});
      if (lines_.size() == maxLines) flushLines(visit);
    }
    flushLines(visit);
  }

 private:
  static constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  static constexpr std::size_t maxLines = 2048;

  struct Line {
    const kafka::Message* message;
    std::string_view text;
  };

  // Starting a parser costs more than a line does, so messages of one line are parsed together. If
  // a quote is left open, there are fewer rows than lines.
  void flushLines(Visitor visit) {
    const std::vector<Line> lines = std::exchange(lines_, {});
    std::string text;
    for (const Line& line : lines) text.append(line.text).push_back('\n');
    std::optional<files::CsvRows> rows = lines.empty() ? std::nullopt : parse(text);
    if (!rows || rows->count != lines.size()) {
      for (const Line& line : lines) decodeAlone(*line.message, line.text, visit);
      return;
    }
    for (std::size_t i = 0; i < lines.size(); ++i) visitRow(*lines[i].message, *rows, i, visit);
    parsed_.push_back(std::move(rows->owner));
  }

  void decodeAlone(const kafka::Message& message, std::string_view text, Visitor visit) {
    const std::string ended = std::string(text) + '\n';
    for (std::string_view rest = ended; !rest.empty();) {
      std::optional<files::CsvRows> rows = parse(rest);
      if (!rows)
        fail(ErrorCode::ValueCountMismatch, "A row does not have {} fields with {:?} between them.",
             row_.fields.size(), dialect_.delimiter);
      if (rows->bytes == 0) fail(ErrorCode::IllegalData, "A quote is not closed.");
      for (std::size_t i = 0; i < rows->count; ++i) visitRow(message, *rows, i, visit);
      rest.remove_prefix(rows->bytes);
      parsed_.push_back(std::move(rows->owner));
    }
  }

  [[nodiscard]] std::optional<files::CsvRows> parse(std::string_view text) const {
    return files::library().parseCsv(text, dialect_, row_.fields.size(), maxLines);
  }

  void visitRow(const kafka::Message& message, const files::CsvRows& rows, std::size_t index,
                Visitor visit) {
    row_.message = &message;
    for (std::size_t i = 0; i < row_.fields.size(); ++i) row_.fields[i] = rows.columns[i][index];
    visit(row_);
  }

  files::CsvDialect dialect_;
  std::vector<Line> lines_;
  std::vector<std::shared_ptr<const void>> parsed_;
  DecodedRow row_;
};

}  // namespace

std::unique_ptr<MessageDecoder> makeCsvDecoder(std::span<const Column> fields, char delimiter) {
  return std::make_unique<CsvDecoder>(fields.size(), delimiter);
}

}  // namespace bennu
