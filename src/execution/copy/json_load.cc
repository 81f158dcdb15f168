// Loads JSON lines. Each member of an object goes to the column of its name.
#include <absl/container/flat_hash_map.h>
#include <algorithm>
#include <set>

#include "base/common/text.h"
#include "base/types/json_text.h"
#include "base/types/row_buffer.h"
#include "execution/copy/field_reader.h"
#include "execution/copy/json_lines.h"
#include "execution/copy/load.h"
#include "storage/bucket/paths.h"
#include "storage/constraints/row_constraints.h"

namespace bennu {
namespace {

class JsonLoad final : public Load {
 public:
  JsonLoad(const std::vector<std::string>& paths, const CopyStreams& streams,
           const LoadTarget& loaded, const CopyOptions& given, const Cancellation& cancellation)
      : target(loaded), options(given), input(paths, streams, given, cancellation) {
    std::set<std::size_t> named;
    if (!target.areListed) addNamedColumns(input.peek(), named);
    // A column that no line names keeps its value or gets its default, so files are read to their
    // end to find those.
    const auto isFile = [](const std::string& path) { return inspectPath(path).isFile(); };
    if (!target.areListed && !paths.empty() && std::ranges::all_of(paths, isFile)) {
      JsonInput ahead(paths, streams, given, cancellation);
      for (JsonInput::Piece piece; named.size() < target.columns.size() && ahead.next(piece);)
        addNamedColumns(piece, named);
    }
    for (std::size_t i = 0; i < target.columns.size(); ++i) {
      if (named.empty() || named.contains(i)) columns_.push_back(target.columns[i]);
    }
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] std::unique_ptr<Source> makeSource() override;
  [[nodiscard]] std::vector<std::string> warnings() override { return badRows.takeWarnings(); }

  // Returns the position in columns() that a member is loaded into, or nullopt if it is left out.
  [[nodiscard]] std::optional<std::size_t> positionOf(const std::string& member) const {
    const std::optional<std::size_t> found = target.find(member);
    if (!found && target.areListed) return std::nullopt;
    if (!found)
      fail(ErrorCode::ColumnNotFound,
           "It has the member {:?}, and {} has no such column. List the columns to load.",
           text::excerpt(member), target.table.name.toSql());
    const auto loaded = std::ranges::find(columns_, target.columns[*found].id, &Column::id);
    if (loaded == columns_.end())
      fail(ErrorCode::ValueCountMismatch,
           "It has the member {:?}, which the first lines lack. List the columns to load.",
           text::excerpt(member));
    return loaded - columns_.begin();
  }

  const LoadTarget& target;
  const CopyOptions& options;
  JsonInput input;
  BadRows badRows{options.skipsBadRows};

 private:
  void addNamedColumns(const JsonInput::Piece& piece, std::set<std::size_t>& named) const {
    std::set<std::string> members;
    std::string compact;
    JsonLines lines(piece);
    for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
      try {
        for (auto& [name, value] : membersOfLine(line, compact)) members.insert(std::move(name));
      } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch): the load reports the line.
      }
    }
    for (const std::string& member : members) {
      if (const std::optional<std::size_t> column = target.find(member)) named.insert(*column);
    }
  }

  std::vector<Column> columns_;
};

// Converts a whole batch at a time, and goes line by line only to find a bad one.
class JsonReader final : public Source::Reader {
 public:
  explicit JsonReader(JsonLoad& load) : load_(load), fields_(load.columns().size()) {
    std::vector<DataType> types;
    for (const Column& column : load.columns()) {
      readers_.emplace_back(column, load.options);
      types.push_back(column.type);
    }
    gathered_ = RowBuffer(types);
  }

  bool takeMorsel() override {
    if (!load_.input.next(piece_)) return false;
    lines_ = JsonLines(piece_);
    return true;
  }

  const Batch* read() override {
    const JsonLines start = lines_;
    try {
      if (!readLines(batchRows)) return nullptr;
    } catch (const SQLException&) {
      lines_ = start;
      readLineByLine();
    }
    for (std::size_t i = 0; i < readers_.size(); ++i)
      load_.badRows.requireOneDateOrder(piece_.file, load_.columns()[i],
                                        readers_[i].takeDateOrders());
    return &batch_;
  }

 private:
  // Returns false if there are no lines left.
  bool readLines(std::size_t count) {
    column_ = nullptr;
    texts_.clear();
    for (std::vector<files::CsvField>& column : fields_) column.clear();
    for (batch_.size = 0; batch_.size < count; ++batch_.size) {
      const std::string_view line = lines_.next();
      if (line.empty()) break;
      addLine(line);
    }
    batch_.columns.clear();
    for (std::size_t i = 0; batch_.size > 0 && i < readers_.size(); ++i) {
      column_ = &load_.columns()[i];
      value_ = fields_[i].front().text;
      batch_.columns.push_back(readers_[i].read(fields_[i]));
      RowConstraints(load_.target.table)
          .checkLoadedValues(*column_, batch_.columns.back(), batch_.size);
    }
    return batch_.size > 0;
  }

  // A value is handed on as a quoted field, and NULL as an empty one.
  void addLine(std::string_view line) {
    for (std::vector<files::CsvField>& column : fields_) column.emplace_back();
    for (const auto& [name, value] : membersOfLine(line, compact_)) {
      auto known = positions_.find(name);
      if (known == positions_.end()) known = positions_.emplace(name, load_.positionOf(name)).first;
      if (!known->second) continue;
      const Column& column = load_.columns()[*known->second];
      if (value == "null" && (column.isNullable || !column.type.isJson())) continue;
      files::CsvField& field = fields_[*known->second].back();
      if (field.isQuoted)
        fail(ErrorCode::DuplicateColumn, "It has two values for {:?}.", text::excerpt(name));
      const std::optional<std::string> text = fieldOfJson(value, column.type);
      field = {texts_.copy(text ? *text : value), true};
    }
  }

  void readLineByLine() {
    gathered_.reset();
    for (std::size_t count = 0; count < batchRows; ++count) {
      try {
        if (!readLines(1)) break;
        gathered_.append(batch_);
      } catch (const SQLException& error) {
        load_.badRows.report(piece_.file, lines_.number(), error, column_, column_ ? value_ : "");
      }
    }
    gathered_.view(batch_);
  }

  JsonLoad& load_;
  std::vector<FieldReader> readers_;
  absl::flat_hash_map<std::string, std::optional<std::size_t>> positions_;
  JsonInput::Piece piece_;
  JsonLines lines_;
  std::string compact_;
  Arena texts_;
  std::vector<std::vector<files::CsvField>> fields_;
  // The column and the value that were converted last, for error messages.
  const Column* column_ = nullptr;
  std::string_view value_;
  RowBuffer gathered_;
  Batch batch_;
};

std::unique_ptr<Source> JsonLoad::makeSource() {
  return std::make_unique<LoadSource<JsonReader, JsonLoad>>(*this);
}

}  // namespace

std::unique_ptr<Load> openJsonLoad(const std::vector<std::string>& paths,
                                   const CopyStreams& streams, const LoadTarget& target,
                                   const CopyOptions& options, const Cancellation& cancellation) {
  return std::make_unique<JsonLoad>(paths, streams, target, options, cancellation);
}

}  // namespace bennu
