#include "extensions/arrow/json_reader.h"

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <string>
#include <vector>

#include "extensions/arrow/json_values.h"

namespace bennu::files {
namespace {

std::vector<int> leavesOf(const parquet::SchemaDescriptor& schema, int field) {
  std::vector<int> leaves;
  for (int i = 0; i < schema.num_columns(); ++i) {
    if (schema.GetColumnRoot(i) == schema.group_node()->field(field).get()) leaves.push_back(i);
  }
  return leaves;
}

// Returns how many rows to decode at once, so that large values do not take much memory together.
std::int64_t rowsAtOnce(const parquet::RowGroupMetaData& group, const std::vector<int>& leaves) {
  constexpr std::int64_t batchBytes = std::int64_t{4} << 20;
  constexpr std::int64_t maxRows = 1024;
  constexpr std::int64_t maxValueBytes = std::int64_t{256} << 20;  // The engine's limit on a value.
  std::int64_t rowBytes = 1;
  for (const int leaf : leaves) {
    const std::int64_t bytes = group.ColumnChunk(leaf)->total_uncompressed_size() /
                               std::max<std::int64_t>(group.num_rows(), 1);
    if (bytes > maxValueBytes)
      throw parquet::ParquetException("a nested value takes more than ", maxValueBytes >> 20,
                                      " MB");
    rowBytes += std::max<std::int64_t>(bytes, 0);
  }
  return std::clamp<std::int64_t>(batchBytes / rowBytes, 1, maxRows);
}

class JsonReader final : public ColumnReader {
 public:
  JsonReader(std::unique_ptr<parquet::ParquetFileReader> file, int group, int field) {
    const std::vector<int> leaves = leavesOf(*file->metadata()->schema(), field);
    parquet::ArrowReaderProperties properties(/*use_threads=*/false);
    properties.set_pre_buffer(false);
    properties.set_batch_size(rowsAtOnce(*file->metadata()->RowGroup(group), leaves));
    properties.set_arrow_extensions_enabled(true);
    // Nanoseconds would overflow for dates such as 9999-12-31.
    properties.set_coerce_int96_timestamp_unit(arrow::TimeUnit::MICRO);
    PARQUET_ASSIGN_OR_THROW(file_, parquet::arrow::FileReader::Make(arrow::default_memory_pool(),
                                                                    std::move(file), properties));
    PARQUET_ASSIGN_OR_THROW(batches_, file_->GetRecordBatchReader({group}, leaves));
  }

  Block read(std::size_t rows) override {
    texts_.resize(rows);
    values_.resize(rows);
    nulls_.resize(rows);
    for (std::size_t i = 0; i < rows; ++i) {
      const std::int64_t row = nextRow();
      texts_[i].clear();
      nulls_[i] = column_->IsNull(row);
      if (!nulls_[i]) appendJson(texts_[i], *column_, row);
      values_[i] = texts_[i];
    }
    return {{values_.data(), nulls_.data(), rows}};
  }

  void skip(std::size_t rows) override {
    for (; rows > 0; --rows) nextRow();
  }

 private:
  // Returns the position of the next row in column_.
  std::int64_t nextRow() {
    while (!column_ || next_ == column_->length()) {
      PARQUET_ASSIGN_OR_THROW(const std::shared_ptr<arrow::RecordBatch> batch, batches_->Next());
      if (!batch || batch->num_columns() != 1)
        throw parquet::ParquetException("a column has fewer values than its row group has rows");
      column_ = batch->column(0);
      PARQUET_THROW_NOT_OK(column_->ValidateFull());
      next_ = 0;
    }
    return next_++;
  }

  std::unique_ptr<parquet::arrow::FileReader> file_;
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::Array> column_;
  std::int64_t next_ = 0;
  std::vector<std::string> texts_;
  std::vector<std::string_view> values_;
  std::vector<std::uint8_t> nulls_;
};

}  // namespace

std::unique_ptr<ColumnReader> makeJsonReader(std::unique_ptr<parquet::ParquetFileReader> file,
                                             int group, int field) {
  return std::make_unique<JsonReader>(std::move(file), group, field);
}

}  // namespace bennu::files
