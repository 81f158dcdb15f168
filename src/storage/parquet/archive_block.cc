#include "storage/parquet/archive_block.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "storage/codec/row_value.h"

namespace bennu {
namespace {

constexpr std::size_t trailingColumns = 3;

std::string_view bytesOrNone(const Vector& values, std::size_t row) {
  return values.isNull(row) ? std::string_view() : values.at<std::string_view>(row);
}

}  // namespace

ArchiveBlock::ArchiveBlock(const RowLayout& layout, ParquetFilePtr file)
    : layout_(layout), file_(std::move(file)) {
  for (const KeyPart& part : layout.key)
    sources_.push_back(sourceInOwnFile(*file_, {.id = part.column, .type = part.type}));
  for (const files::Field& field : file_->footer().fields()) {
    const auto id = static_cast<ColumnId>(field.id);
    if (field.id != files::Field::noId && !layout.keyPosition(id))
      sources_.push_back(sourceInOwnFile(*file_, {.id = id, .type = file_->columnTypeOf(field)}));
  }
  sources_.push_back({{.type = TypeId::Date}, file_->fieldNamed(archive_columns::writeTime)});
  for (const std::string_view name : {archive_columns::otherFields, archive_columns::unwritten})
    sources_.push_back({{.type = TypeId::Varbinary}, file_->fieldNamed(name)});
  columns_.reserve(sources_.size());
}

void ArchiveBlock::load(std::size_t group, std::size_t block) {
  const std::size_t blockRows = file_->fenceKeys().blockRows;
  const std::size_t firstRow = block * blockRows;
  if (group == group_ && firstRow == firstRow_) return;
  if (group != group_ || firstRow < firstRow_) columns_.clear();
  group_ = group;
  firstRow_ = firstRow;
  size_ = std::min<std::size_t>(blockRows, file_->footer().groups()[group] - firstRow);
  vectors_.clear();
  readColumns(layout_.key.size());
}

void ArchiveBlock::readColumns(std::size_t end) {
  while (vectors_.size() < end) {
    const std::size_t next = vectors_.size();
    if (next == columns_.size()) columns_.emplace_back(*file_, group_, sources_[next]);
    vectors_.push_back(columns_[next].read(firstRow_, size_));
  }
}

std::size_t ArchiveBlock::countBelow(std::string_view bound) {
  const auto rows = std::views::iota(std::size_t{0}, size_);
  return *std::ranges::partition_point(rows, [&](std::size_t row) { return key(row) < bound; });
}

std::string_view ArchiveBlock::key(std::size_t row) {
  key_.start(layout_);
  for (std::size_t i = 0; i < layout_.key.size(); ++i) key_.add(layout_.key[i], vectors_[i], row);
  return key_.finishInBucketOf(file_->record().first);
}

std::string_view ArchiveBlock::value(std::size_t row) {
  readColumns(sources_.size());
  const std::size_t end = sources_.size() - trailingColumns;
  std::string_view unwritten = bytesOrNone(vectors_[end + 2], row);
  const auto nextUnwritten = [&] {
    return unwritten.empty() ? dynamicValuesColumn : takeVarint<ColumnId>(unwritten);
  };
  fields_.clear();
  ColumnId skipped = nextUnwritten();
  for (std::size_t i = layout_.key.size(); i < end; ++i) {
    const ColumnId column = sources_[i].column.id;
    if (column == skipped) {
      skipped = nextUnwritten();
    } else {
      appendField(fields_, column, vectors_[i], row);
    }
  }
  startRowValue(value_, vectors_[end].at<std::int64_t>(row));
  const std::string_view others = bytesOrNone(vectors_[end + 1], row);
  if (others.empty()) {
    value_ += fields_;
  } else {
    appendMergedFields(value_, others, fields_);
  }
  return value_;
}

}  // namespace bennu
