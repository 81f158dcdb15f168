// Loads text files. One thread at a time cuts off a piece that consists of whole rows, and any
// thread can then parse that piece.
#include <algorithm>
#include <map>
#include <utility>

#include "base/common/bytes.h"
#include "base/common/text.h"
#include "base/types/row_buffer.h"
#include "execution/copy/bad_rows.h"
#include "execution/copy/field_reader.h"
#include "execution/copy/load.h"
#include "storage/constraints/row_constraints.h"

namespace bennu {
namespace {

// The facts about a file that the readers of its pieces need.
struct FileInfo : BadRows::File {
  char lineEnd = '\n';
  CsvLayout layout;
  QuoteCheck quotes{layout.dialect};
  std::vector<std::size_t> fieldOfColumn;
};

class CsvLoad final : public Load {
 public:
  CsvLoad(std::vector<std::string> paths, const CopyStreams& streams, const LoadTarget& loaded,
          const CopyOptions& given, const Cancellation& cancellation, LayoutFinder layoutOf)
      : target(loaded),
        options(given),
        paths_(std::move(paths)),
        streams_(streams),
        cancellation_(cancellation),
        layoutOf_(std::move(layoutOf)) {
    expectBytesOf(paths_, cancellation);
    openFile(0);
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] std::unique_ptr<Source> makeSource() override;

  [[nodiscard]] std::vector<std::string> warnings() override { return badRows.takeWarnings(); }

  bool nextPiece(TextInput::Piece& piece, std::shared_ptr<const FileInfo>& file) {
    while (!input_->next(file_->layout.dialect, piece)) {
      if (file_->number + 1 >= paths_.size()) return false;
      openFile(file_->number + 1);
    }
    file = file_;
    return true;
  }

  const LoadTarget& target;
  const CopyOptions& options;
  BadRows badRows{options.skipsBadRows};

 private:
  void openFile(std::size_t number) {
    const std::string name = paths_.empty() ? "the input" : paths_[number];
    TextInput& input = input_.emplace(
        name, paths_.empty() ? streams_.read : TextInput::readerOf(name), options, cancellation_);
    FileInfo file{{number, name}, input.lineEnd(), layoutOf_(input, target, options)};
    std::map<std::size_t, std::size_t> fields;
    for (std::size_t i = 0; i < file.layout.fields.size(); ++i) {
      if (file.layout.fields[i]) fields[*file.layout.fields[i]] = i;
    }
    std::vector<Column> columns;
    for (const auto& [column, field] : fields) {
      columns.push_back(target.columns[column]);
      file.fieldOfColumn.push_back(field);
    }
    if (number == 0) columns_ = columns;
    if (!std::ranges::equal(columns, columns_, {}, &Column::id, &Column::id) &&
        !input.sample().empty())
      fail(ErrorCode::ValueCountMismatch, "{} has other columns than {}. Load them one at a time.",
           name, paths_.front());
    file_ = std::make_shared<const FileInfo>(std::move(file));
  }

  std::vector<std::string> paths_;
  const CopyStreams& streams_;
  const Cancellation& cancellation_;
  LayoutFinder layoutOf_;
  std::vector<Column> columns_;
  std::optional<TextInput> input_;
  std::shared_ptr<const FileInfo> file_;
};

// Parses pieces a whole batch at a time. Only if a batch has a bad or unusual row does it go row by
// row, and count lines.
class PieceReader final : public Source::Reader {
 public:
  explicit PieceReader(CsvLoad& load) : load_(load) {
    std::vector<DataType> types;
    for (const Column& column : load.columns()) {
      fields_.emplace_back(column, load.options);
      types.push_back(column.type);
    }
    gathered_ = RowBuffer(types);
  }

  bool takeMorsel() override {
    if (!load_.nextPiece(piece_, file_)) return false;
    rest_ = piece_.text;
    counted_ = 0;
    return true;
  }

  const Batch* read() override {
    if (rest_.empty()) return nullptr;
    if (!readAtOnce()) readRowByRow();
    for (std::size_t i = 0; i < fields_.size(); ++i)
      load_.badRows.requireOneDateOrder(*file_, load_.columns()[i], fields_[i].takeDateOrders());
    return &batch_;
  }

 private:
  [[nodiscard]] bool keepsEmptyRows() const { return file_->layout.dialect.keepsEmptyLines; }

  // Returns whether the row is a marker: either the end marker of PostgreSQL's formats, or the
  // nullRowMark of a row that has only NULLs.
  [[nodiscard]] bool hasMark(std::size_t row) const {
    const files::CsvField& first = rows_.columns.front()[row];
    if (keepsEmptyRows()) return first.text == "\\." && !first.isQuoted;
    const auto isEmpty = [&](const auto& column) {
      return column[row].text.empty() && !column[row].isQuoted;
    };
    return first.text == nullRowMark && !first.isQuoted &&
           std::ranges::all_of(std::span(rows_.columns).subspan(1), isEmpty);
  }

  [[nodiscard]] bool isSkipped(std::size_t row) const {
    if (load_.options.startsComment(rows_.columns.front()[row])) return true;
    return keepsEmptyRows() ? hasMark(row) : isBlank(rows_, row, file_->layout.quotesAll);
  }

  // Returns whether the row repeats the header, as happens where files were concatenated. Each of
  // those files may have had a byte-order mark. A header with one field is never matched, because
  // the row is too likely to be a value.
  [[nodiscard]] bool repeatsHeader(std::size_t row) const {
    const std::vector<std::string>& header = file_->layout.header;
    if (header.size() < 2 || keepsEmptyRows()) return false;
    const std::string_view first = rows_.columns.front()[row].text;
    if (first != header.front() && !first.starts_with(TextInput::byteOrderMark)) return false;
    for (std::size_t i = 1; i < header.size(); ++i) {
      if (rows_.columns[i][row].text != header[i]) return false;
    }
    return true;
  }

  // Throws IllegalData if the current row, which repeats the header, would also be valid data.
  void requireNotData() {
    try {
      convert();
    } catch (const SQLException&) {
      return;
    }
    column_ = nullptr;
    fail(ErrorCode::IllegalData,
         "It repeats the header, and could be data. SKIP_BAD_ROWS passes over it; to load it, give "
         "HEADER FALSE and SKIP 1.");
  }

  // Reads a whole batch. Returns false, and consumes nothing, if any row needs individual handling.
  bool readAtOnce() {
    std::optional<files::CsvRows> parsed = files::library().parseCsv(
        rest_, file_->layout.dialect, file_->layout.fields.size(), batchRows);
    if (!parsed || parsed->count == 0 || !file_->quotes.passes(rest_.substr(0, parsed->bytes)))
      return false;
    rows_ = std::move(*parsed);
    for (std::size_t row = 0; row < rows_.count; ++row) {
      if (isSkipped(row) || hasMark(row) || repeatsHeader(row)) return false;
    }
    try {
      convert();
    } catch (const SQLException&) {
      return false;
    }
    rest_.remove_prefix(rows_.bytes);
    return true;
  }

  void trimFields() {
    for (std::vector<files::CsvField>& column : rows_.columns) {
      for (files::CsvField& field : column) {
        if (!field.isQuoted) field.text = text::trimRight(text::trimLeft(field.text, " "), " ");
      }
    }
  }

  void convert() {
    column_ = nullptr;
    if (file_->layout.isPadded) trimFields();
    for (const std::size_t field : file_->layout.emptyFields) {
      for (std::size_t row = 0; row < rows_.count; ++row) {
        if (!text::trimWhitespace(rows_.columns[field][row].text).empty())
          fail(ErrorCode::ValueCountMismatch,
               "Its field {} has a value, and no column is named for that.", field + 1);
      }
    }
    batch_.size = rows_.count;
    batch_.columns.clear();
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      column_ = &load_.columns()[i];
      field_ = &rows_.columns[file_->fieldOfColumn[i]].front();
      batch_.columns.push_back(fields_[i].read(rows_.columns[file_->fieldOfColumn[i]]));
      RowConstraints(load_.target.table)
          .checkLoadedValues(*column_, batch_.columns.back(), batch_.size);
    }
  }

  void readRowByRow() {
    gathered_.reset();
    for (std::size_t count = 0; count < batchRows; ++count) {
      if (!keepsEmptyRows()) rest_ = text::trimLeft(rest_, "\r\n");
      if (rest_.empty()) break;
      const std::int64_t line = currentLine();
      try {
        if (readRow()) gathered_.append(batch_);
      } catch (const SQLException& error) {
        load_.badRows.report(*file_, line, error, column_, column_ ? field_->text : "");
      }
    }
    gathered_.view(batch_);
  }

  std::int64_t currentLine() {
    const std::size_t offset = piece_.text.size() - rest_.size();
    const std::size_t from = std::exchange(counted_, offset);
    return piece_.firstLine += std::ranges::count(
               std::string_view(piece_.text).substr(from, offset - from), file_->lineEnd);
  }

  // Reads one row into batch_. Returns false if the row is to be skipped.
  bool readRow() {
    column_ = nullptr;
    rows_ =
        files::library().parseCsv(rest_, file_->layout.dialect, 0, 1).value_or(files::CsvRows());
    if (rows_.count == 0 || !file_->quotes.passes(rest_.substr(0, rows_.bytes))) failQuote();
    rest_.remove_prefix(rows_.bytes);
    if (isSkipped(0)) return false;
    if (const std::size_t width = file_->layout.fields.size(); rows_.columns.size() != width)
      failWidth(width);
    if (repeatsHeader(0)) {
      if (!file_->layout.skipsRepeatedHeader) requireNotData();
      return false;
    }
    if (hasMark(0)) {
      for (auto& column : rows_.columns) column.front().text = load_.options.nullText;
    }
    convert();
    return true;
  }

  // A stray quote takes in the rows below it, so only its own line is given up.
  [[noreturn]] void failQuote() {
    rest_.remove_prefix(std::min(rest_.find(file_->lineEnd), rest_.size() - 1) + 1);
    if (rows_.count == 0) fail(ErrorCode::IllegalData, "A quote is opened and never closed.");
    fail(ErrorCode::IllegalData,
         "A field goes on after its closing quote, so a quote may be missing. If a backslash marks "
         "quotes, give ESCAPE; if they are plain text, QUOTE ''.");
  }

  [[noreturn]] void failWidth(std::size_t width) const {
    const std::size_t found = rows_.columns.size();
    std::string_view hint = " SKIP_BAD_ROWS leaves such rows out.";
    if (rows_.columns.front().front().text.starts_with('#')) {
      hint = " If such lines are comments, give COMMENT '#'.";
    } else if (found > width && file_->layout.dialect.delimiter == ',') {
      hint = " A value that has a comma, even a decimal one, needs quotes.";
    } else if (file_->layout.header.empty()) {
      hint =
          " List the columns that the file has, or give SKIP for a title or DELIMITER for another "
          "separator.";
    }
    fail(ErrorCode::ValueCountMismatch, "It has {} field{}, and {} are expected.{}", found,
         found == 1 ? "" : "s", width, hint);
  }

  CsvLoad& load_;
  std::vector<FieldReader> fields_;
  std::shared_ptr<const FileInfo> file_;
  // currentLine() advances piece_.firstLine to the line at offset counted_.
  TextInput::Piece piece_;
  std::size_t counted_ = 0;
  std::string_view rest_;

  files::CsvRows rows_;
  // The column and the field that were converted last, for error messages.
  const Column* column_ = nullptr;
  const files::CsvField* field_ = nullptr;
  RowBuffer gathered_;
  Batch batch_;
};

std::unique_ptr<Source> CsvLoad::makeSource() {
  return std::make_unique<LoadSource<PieceReader, CsvLoad>>(*this);
}

}  // namespace

std::unique_ptr<Load> openCsvLoad(std::vector<std::string> paths, const CopyStreams& streams,
                                  const LoadTarget& target, const CopyOptions& options,
                                  const Cancellation& cancellation, LayoutFinder layoutOf) {
  return std::make_unique<CsvLoad>(std::move(paths), streams, target, options, cancellation,
                                   std::move(layoutOf));
}

}  // namespace bennu
