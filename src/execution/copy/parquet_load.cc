// Loads Parquet files, matching their columns to the table's by name. Each row group is a morsel.
#include <algorithm>
#include <set>
#include <utility>

#include "execution/copy/load.h"
#include "storage/constraints/row_constraints.h"
#include "storage/parquet/file_column.h"
#include "storage/parquet/file_types.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {
namespace {

struct OpenFile {
  ParquetFilePtr file;
  std::vector<ColumnSource> sources;
};

class ParquetLoad final : public Load {
 public:
  ParquetLoad(const std::vector<std::string>& paths, FileRegistry& registry,
              const LoadTarget& target, const Cancellation& cancellation)
      : registry_(registry), target_(target), progress_(cancellation.progress()) {
    for (const std::string& path : paths) {
      for (FoundFile& file : findFiles(path, cancellation)) {
        progress_.expect(ProgressMeter::Phase::Loading, file.bytes);
        files_.emplace_back(path, std::move(file));
        addLevelsAbove(files_.size() - 1);
      }
    }
    if (files_.empty()) fail(ErrorCode::Io, "There are no files in {}.", paths.front());
    columns_ = target.areListed ? target.columns : columnsOf(*open(0), files_.front().second);
  }

  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  [[nodiscard]] const Table& table() const { return target_.table; }
  [[nodiscard]] std::unique_ptr<Source> makeSource() override;

  bool nextGroup(std::shared_ptr<const OpenFile>& file, std::size_t& group) {
    while (!current_ || nextGroup_ == current_->file->footer().groups().size()) {
      if (nextFile_ == files_.size()) return false;
      enter(nextFile_++);
    }
    file = current_;
    group = nextGroup_++;
    progress_.advance(file->file->size() / file->file->footer().groups().size());
    return true;
  }

 private:
  [[nodiscard]] ParquetFilePtr open(std::size_t number) const {
    return registry_.open({.location = {files_[number].first, files_[number].second.path}});
  }

  // Adds the Hive partition directories in the statement's own path that supply a target column
  // which the file lacks.
  void addLevelsAbove(std::size_t number) {
    auto& [path, found] = files_[number];
    for (const FoundFile::Level& level : levelsOf(found.path.empty() ? path : path + "/")) {
      const std::optional<std::size_t> columnIndex = findColumnNamed(target_.columns, level.name);
      const auto isIt = [&](const files::Field& field) {
        return findColumnNamed(target_.columns, field.name) == columnIndex;
      };
      if (columnIndex && std::ranges::none_of(open(number)->footer().fields(), isIt))
        found.levels.push_back(level);
    }
  }

  // Returns the columns of the target that the file or its partition directories supply. Throws
  // ColumnNotFound if they have any other column, because its data would be lost silently.
  [[nodiscard]] std::vector<Column> columnsOf(const ParquetFile& file,
                                              const FoundFile& found) const {
    std::set<std::size_t> positions;
    const auto add = [&](const std::string& name) {
      if (name.starts_with(archive_columns::prefix)) return;
      const std::optional<std::size_t> columnIndex = findColumnNamed(target_.columns, name);
      if (!columnIndex)
        fail(ErrorCode::ColumnNotFound,
             "{} has the column {:?}, and {} has not. List the columns to load.", file.name(), name,
             table().name.toSql());
      positions.insert(*columnIndex);
    };
    for (const files::Field& field : file.footer().fields()) add(field.name);
    for (const FoundFile::Level& level : found.levels) add(level.name);
    std::vector<Column> columns;
    for (const std::size_t columnIndex : positions) columns.push_back(target_.columns[columnIndex]);
    return columns;
  }

  void enter(std::size_t number) {
    OpenFile opened{open(number)};
    const ParquetFile& file = *opened.file;
    if (!target_.areListed && columnsOf(file, files_[number].second).size() > columns_.size())
      fail(ErrorCode::ValueCountMismatch,
           "{} has more columns than the files before it. Load it by itself.", file.name());
    for (Column column : columns_) {
      const bool isInferred = !target_.namesInFile.empty();
      if (isInferred) column.name = target_.namesInFile[opened.sources.size()];
      if (const std::optional<Value> value = valueInPath(files_[number].second, column)) {
        column.defaultValue = *value;
        opened.sources.push_back({std::move(column)});
        continue;
      }
      const auto& fields = file.footer().fields();
      const auto isIt = [&](const files::Field& each) {
        return findColumnNamed({&column, 1}, each.name).has_value();
      };
      const auto field = std::ranges::find_if(fields, isIt);
      if (field != fields.end() &&
          std::ranges::count(fields, column.name, &files::Field::name) == 0)
        column.name = field->name;
      ColumnSource& source =
          opened.sources.emplace_back(sourceInForeignFile(file, std::move(column)));
      source.mustBeExact = isInferred && mayRound(source.cast.from, source.cast.to);
    }
    current_ = std::make_shared<const OpenFile>(std::move(opened));
    nextGroup_ = 0;
  }

  FileRegistry& registry_;
  const LoadTarget& target_;
  ProgressMeter& progress_;
  // Each file, together with the path in the statement that led to it.
  std::vector<std::pair<std::string, FoundFile>> files_;
  std::vector<Column> columns_;
  std::size_t nextFile_ = 0;
  std::shared_ptr<const OpenFile> current_;
  std::size_t nextGroup_ = 0;
};

class GroupReader final : public Source::Reader {
 public:
  explicit GroupReader(ParquetLoad& load) : load_(load) { columns_.reserve(load.columns().size()); }

  bool takeMorsel() override {
    columns_.clear();
    std::size_t group = 0;
    if (!load_.nextGroup(file_, group)) return false;
    for (const ColumnSource& source : file_->sources)
      columns_.emplace_back(*file_->file, group, source);
    rows_ = file_->file->footer().groups()[group];
    nextRow_ = 0;
    return true;
  }

  const Batch* read() override {
    if (nextRow_ == rows_) return nullptr;
    batch_.size = std::min(batchRows, rows_ - nextRow_);
    batch_.columns.clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = load_.columns()[i];
      batch_.columns.push_back(columns_[i].read(nextRow_, batch_.size));
      try {
        RowConstraints(load_.table()).checkLoadedValues(column, batch_.columns.back(), batch_.size);
      } catch (const SQLException& error) {
        fail(static_cast<ErrorCode>(error.getErrorCode()), "{}, column {}: {}", file_->file->name(),
             quoteIfNeeded(column.name), error.getReason());
      }
    }
    nextRow_ += batch_.size;
    return &batch_;
  }

 private:
  ParquetLoad& load_;
  std::shared_ptr<const OpenFile> file_;
  std::vector<FileColumn> columns_;
  std::size_t rows_ = 0;
  std::size_t nextRow_ = 0;
  Batch batch_;
};

std::unique_ptr<Source> ParquetLoad::makeSource() {
  return std::make_unique<LoadSource<GroupReader, ParquetLoad>>(*this);
}

}  // namespace

std::unique_ptr<Load> openParquetLoad(const std::vector<std::string>& paths, FileRegistry& registry,
                                      const LoadTarget& target, const Cancellation& cancellation) {
  return std::make_unique<ParquetLoad>(paths, registry, target, cancellation);
}

}  // namespace bennu
