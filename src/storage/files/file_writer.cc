#include "storage/files/file_writer.h"

#include <algorithm>
#include <random>

#include <utility>

#include "base/common/hash.h"
#include "base/common/text.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {
namespace {

// Each reader verifies a file's whole footer, so the footer must stay small.
constexpr std::size_t maxGroupsInFile = 32;
constexpr std::size_t blocksInGroup = 16;

std::vector<ColumnId> columnsInFiles(const Table& table) {
  std::vector<ColumnId> columns;
  for (const Column& column : table.columns) {
    if (!column.storedExpression && (table.is<BaseTable>() || !column.isKey()))
      columns.push_back(column.id);
  }
  if (table.is<BaseTable>()) columns.push_back(writeTimeColumn);
  return columns;
}

void appendUnlessEmpty(VectorBuffer& buffer, std::string_view bytes) {
  const std::size_t row = buffer.size();
  buffer.resize(row + 1);
  bytes.empty() ? buffer.setNull(row) : buffer.set(row, bytes);
}

}  // namespace

class FileWriter::Output final : public files::ByteSink {
 public:
  explicit Output(std::unique_ptr<OutputFile> created) : file(std::move(created)) {}

  void append(std::string_view bytes) override { file->append(bytes); }

  std::unique_ptr<OutputFile> file;
  std::unique_ptr<files::ParquetWriter> writer;
  std::size_t groups = 0;
};

// Archives get smaller row groups than Parquet tables, because a point lookup reads a whole row
// group.
FileWriter::FileWriter(const Table& table, NewFiles& files, MemoryBudget& budget, std::int64_t now,
                       const ChosenTypes& types)
    : table_(table),
      files_(files),
      memory_(budget),
      now_(now),
      maxGroupRows_(isArchive() ? std::max<std::size_t>(files.registry().chunkRows() / 2, 1)
                                : files.registry().chunkRows() * 2),
      maxGroupBytes_(maxGroupBytes(budget)),
      columns_(columnsInFiles(table)),
      decoder_(table, table.layout, columns_) {
  for (const ColumnId id : columns_) {
    const Column& column = table.column(id);
    buffers_.emplace_back(column.type,
                          types.contains(id) ? types.at(id) : parquetTypeOf(column.type),
                          quoteIfNeeded(column.name), isArchive());
    if (!column.isKey() && id != writeTimeColumn) valueColumns_.push_back(id);
    if (column.type.scalarType().isFromPostgres()) note_.types[id] = column.type;
  }
  if (isArchive())
    note_.fenceKeys.blockRows =
        std::clamp<std::size_t>(maxGroupRows_ / blocksInGroup, 1, batchRows);
}

FileWriter::~FileWriter() = default;

std::vector<files::Field> FileWriter::fields() const {
  std::vector<files::Field> fields;

  for (const ColumnId id : columns_) {
    const Column& column = table_.column(id);
    if (id == writeTimeColumn) {
      fields.push_back({.name = std::string(archive_columns::writeTime),
                        .type = column.type,
                        .isNullable = false});
      continue;
    }
    fields.push_back({freeFieldName(fields, column.name), buffers_[fields.size()].typeInFile(),
                      static_cast<int>(id), column.isNullable || mayHaveResidual(column.type)});
  }
  if (!isArchive()) return fields;
  for (const ColumnId id : columns_) {
    if (mayHaveResidual(table_.column(id).type))
      fields.push_back({archive_columns::residualOf(id), TypeId::Varbinary});
  }
  for (const std::string_view name : {archive_columns::otherFields, archive_columns::unwritten})
    fields.push_back({std::string(name), TypeId::Varbinary});
  return fields;
}

// The name is random, so that databases that share a folder do not collide.
FileLocation FileWriter::locationFor(std::string_view key) const {
  std::random_device random;
  const std::string unique = fmt::format("{:08x}{:08x}.parquet", random(), random());
  std::filesystem::path path = table_.folder.path;
  if (isArchive()) {
    path /= fmt::format("range{}-bucket{}-{}", rangeIdOf(key), saltOf(table_.layout, key), unique);
  } else {
    path /= std::filesystem::path(folderOfPartition(table_, key)) / ("part-" + unique);
  }
  return {table_.folder.root, path};
}

void FileWriter::startFile(std::string_view key) {
  const files::Library& library = files::library();
  prefix_ = isArchive() ? key.substr(0, keyPrefixSize(table_.layout)) : partitionOf(key);
  records_.push_back({.location = locationFor(key), .first = std::string(key), .writtenAt = now_});
  output_ = std::make_unique<Output>(files_.create(records_.back().location));
  output_->writer =
      library.writeParquet(*output_, fields(), isArchive() ? "ZSTD" : table_.options.compression);
}

void FileWriter::add(std::string_view key, std::string_view value) {
  if (output_ && !key.starts_with(prefix_)) finishFile();
  if (!output_) startFile(key);
  if (isArchive()) {
    if (groupRows_ == 0) note_.fenceKeys.groups.emplace_back();
    if (groupRows_ % note_.fenceKeys.blockRows == 0)
      note_.fenceKeys.groups.back().emplace_back(key.substr(prefix_.size()));
    recordUnmappedFields(fieldsOf(value));
  }
  records_.back().last = key;
  decoder_.add(key, value);
  ++groupRows_;
  if (decoder_.isFull()) decodeRows();
  if (groupRows_ == maxGroupRows_ || groupBytes_ >= maxGroupBytes_) finishGroup();
  if (output_->groups == maxGroupsInFile) finishFile();
}

// Records what is needed to reconstruct the row byte for byte: the fields that have no Parquet
// column, and the ids of the columns that have no field in the row.
void FileWriter::recordUnmappedFields(std::string_view fields) {
  std::string others;
  std::string unwritten;
  std::span<const ColumnId> expected = valueColumns_;
  while (!fields.empty()) {
    const StoredField field = takeField(fields);
    for (; !expected.empty() && expected.front() < field.column; expected = expected.subspan(1))
      appendVarint(unwritten, expected.front());
    if (!expected.empty() && expected.front() == field.column) {
      expected = expected.subspan(1);
    } else {
      others += field.bytes;
    }
  }
  for (const ColumnId column : expected) appendVarint(unwritten, column);
  appendUnlessEmpty(otherFields_, others);
  appendUnlessEmpty(unwritten_, unwritten);
}

void FileWriter::decodeRows() {
  decoder_.decode(batch_);
  groupBytes_ = otherFields_.bytesUsed() + unwritten_.bytesUsed();
  for (std::size_t i = 0; i < buffers_.size(); ++i) {
    buffers_[i].append(batch_.columns[i], batch_.size);
    groupBytes_ += buffers_[i].bytesUsed();
  }
  decoder_.clear();
  reserveForGroup(memory_, groupBytes_);
}

void FileWriter::finishGroup() {
  if (groupRows_ == 0) return;
  decodeRows();
  std::vector<files::Block> blocks;
  for (const ColumnBuffer& buffer : buffers_) blocks.push_back(buffer.values());
  if (isArchive()) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (mayHaveResidual(table_.column(columns_[i]).type))
        blocks.push_back(buffers_[i].residuals());
    }
    blocks.push_back({valuesOf(otherFields_)});
    blocks.push_back({valuesOf(unwritten_)});
    note_.fenceKeys.groups.back().push_back(records_.back().last.substr(prefix_.size()));
  }
  output_->writer->addGroup(blocks, groupRows_);
  ++output_->groups;

  records_.back().rows += std::exchange(groupRows_, 0);
  groupBytes_ = 0;
  for (ColumnBuffer& buffer : buffers_) buffer.clear();
  otherFields_.reset();
  unwritten_.reset();
}

void FileWriter::finishFile() {
  finishGroup();
  output_->writer->finish(note_.encode());
  note_.fenceKeys.groups.clear();
  FileRecord& record = records_.back();
  const std::filesystem::path path = files_.registry().pathOf(record.location);
  output_->file->finish();
  output_ = nullptr;

  const InputFile written(files_.registry().systemOf(record.location), path);
  record.bytes = written.size();
  record.footerHash = hashBytes(readFooter(written));
}

std::vector<FileRecord> FileWriter::finish() {
  if (output_) finishFile();
  return std::move(records_);
}

}  // namespace bennu
