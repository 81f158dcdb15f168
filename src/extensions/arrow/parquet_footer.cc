#include "extensions/arrow/parquet_footer.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <algorithm>
#include <format>
#include <utility>

#include "extensions/arrow/checksums.h"
#include "extensions/arrow/column_reader.h"
#include "extensions/arrow/json_reader.h"
#include "extensions/arrow/value_conversion.h"

namespace bennu::files {
namespace {

// Adapts a ByteSource to Arrow's file interface, for reading one column chunk. If a checksum is
// given, each read is verified against it, so the chunk must be read in one piece.
class ChunkSource final : public arrow::io::RandomAccessFile {
 public:
  ChunkSource(const ByteSource& file, std::string_view checksum)
      : file_(file), checksum_(checksum) {}

  // By default, these two seek and then read.
  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count,
                                     void* out) override {
    return ReadAt(position, count, /*mayBeShort=*/true, out);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t position,
                                                       std::int64_t count) override {
    return ReadAt(position, count, /*mayBeShort=*/true);
  }

  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, bool mayBeShort,
                                     void* out) override {
    const auto size = static_cast<std::int64_t>(file_.size());
    if (position < 0 || position > size || (!mayBeShort && count > size - position))
      return arrow::Status::IOError("a column lies past the end of the file");
    const std::span bytes(static_cast<char*>(out), std::min(count, size - position));
    file_.read(position, bytes);
    if (!checksum_.empty() &&
        std::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size())) != checksum_)
      throw parquet::ParquetException("a column fails its checksum");
    return std::ssize(bytes);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t position, std::int64_t count,
                                                       bool mayBeShort) override {
    if (std::cmp_greater(count, file_.size()))
      return arrow::Status::IOError("a column is larger than the file");
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(count));
    ARROW_ASSIGN_OR_RAISE(const std::int64_t size,
                          ReadAt(position, count, mayBeShort, buffer->mutable_data()));
    return arrow::SliceBuffer(buffer, 0, size);
  }

  arrow::Result<std::int64_t> GetSize() override { return static_cast<std::int64_t>(file_.size()); }
  arrow::Status Close() override { return {}; }
  [[nodiscard]] bool closed() const override { return false; }

  // Parquet's reader uses only ReadAt(), so the sequential calls are not implemented.
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return unpositioned(); }
  arrow::Status Seek(std::int64_t /*position*/) override { return unpositioned(); }
  arrow::Result<std::int64_t> Read(std::int64_t /*count*/, void* /*out*/) override {
    return unpositioned();
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t /*count*/) override {
    return unpositioned();
  }

 private:
  static arrow::Status unpositioned() {
    return arrow::Status::NotImplemented("a read with no position");
  }

  const ByteSource& file_;
  std::string_view checksum_;
};

class ArrowFooter final : public Footer {
 public:
  explicit ArrowFooter(std::string_view bytes) {
    auto size = static_cast<std::uint32_t>(bytes.size());
    metadata_ = parquet::FileMetaData::Make(bytes.data(), &size);
    for (int i = 0; i < metadata_->schema()->group_node()->field_count(); ++i)
      std::tie(fields_.emplace_back(), leaves_.emplace_back()) =
          describeField(*metadata_->schema(), i);
    countRows();
    // The checksums are trusted only if Bennu wrote the file. Another program may have copied them
    // along with the metadata when it rewrote the file.
    if (metadata_->created_by().starts_with(writerName)) checksums_ = valueOf(checksumsKey);
  }

  [[nodiscard]] const std::vector<Field>& fields() const override { return fields_; }
  [[nodiscard]] const std::vector<std::uint64_t>& groups() const override { return groups_; }
  [[nodiscard]] std::string note() const override { return valueOf(noteKey); }

  [[nodiscard]] Statistics statistics(std::size_t group, std::size_t field) const override {
    const Leaf& leaf = leaves_[field];
    if (leaf.column < 0 || leaf.isList || leaf.meaning == Leaf::Meaning::WideDecimal) return {};
    const std::shared_ptr<parquet::Statistics> stored =
        metadata_->RowGroup(static_cast<int>(group))->ColumnChunk(leaf.column)->statistics();
    Statistics known;
    if (stored && stored->HasNullCount()) known.nulls = stored->null_count();
    if (!stored || !stored->HasMinMax()) return known;
    withTypesOf(*stored->descr(), leaf, [&]<typename DType, typename Held>() {
      if constexpr (!std::same_as<DType, parquet::Int96Type>) {
        const auto& typed = static_cast<const parquet::TypedStatistics<DType>&>(*stored);
        const Conversion<typename DType::c_type, Held> convert(leaf,
                                                               stored->descr()->type_length());
        ByteHeap heap;
        const Held least = convert(typed.min(), heap);
        const Held greatest = convert(typed.max(), heap);
        // Old writers can put NaN in the minimum or maximum, which are then not valid bounds.
        if constexpr (std::same_as<Held, double>) {
          if (std::isnan(least) || std::isnan(greatest)) return;
        }
        known.least.set(least);
        known.greatest.set(greatest);
      }
    });
    return known;
  }

  [[nodiscard]] std::unique_ptr<ColumnReader> openColumn(const ByteSource& file, std::size_t group,
                                                         std::size_t field) const override {
    constexpr std::int64_t bufferBytes = std::int64_t{1} << 20;
    const Leaf& leaf = leaves_[field];
    const std::size_t chunk = group * metadata_->num_columns() + leaf.column;
    const bool isNested = leaf.column < 0;
    const std::string_view checksum =
        checksums_.empty() || isNested
            ? ""
            : std::string_view(checksums_).substr(chunk * checksumDigits, checksumDigits);
    parquet::ReaderProperties properties;
    properties.set_page_checksum_verification(true);
    // Another program's row groups may be of any size, so a large column chunk is read in pieces.
    const int index = static_cast<int>(group);
    if (isNested || (checksum.empty() &&
                     metadata_->RowGroup(index)->ColumnChunk(leaf.column)->total_compressed_size() >
                         4 * bufferBytes)) {
      properties.enable_buffered_stream();
      properties.set_buffer_size(bufferBytes);
    }
    auto reader = parquet::ParquetFileReader::Open(std::make_shared<ChunkSource>(file, checksum),
                                                   properties, metadata_);
    return isNested ? makeJsonReader(std::move(reader), index, static_cast<int>(field))
                    : makeColumnReader(std::move(reader), index, leaf);
  }

 private:
  void countRows() {
    // Some writers leave the file's own count at zero.
    const bool hasTotal = metadata_->num_rows() != 0;
    std::int64_t unclaimed = hasTotal ? metadata_->num_rows() : INT64_MAX;
    for (int i = 0; i < metadata_->num_row_groups(); ++i) {
      const std::int64_t rows = metadata_->RowGroup(i)->num_rows();
      if (rows < 0 || rows > unclaimed) break;
      unclaimed -= rows;
      groups_.push_back(rows);
    }
    if ((hasTotal && unclaimed != 0) || std::ssize(groups_) != metadata_->num_row_groups())
      throw parquet::ParquetException("its row groups do not add up to its rows");
  }

  [[nodiscard]] std::string valueOf(std::string_view key) const {
    const auto& pairs = metadata_->key_value_metadata();
    return pairs ? pairs->Get(key).ValueOr("") : "";
  }

  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::vector<Field> fields_;
  std::vector<Leaf> leaves_;
  std::vector<std::uint64_t> groups_;
  std::string checksums_;
};

}  // namespace

std::unique_ptr<const Footer> parseParquetFooter(std::string_view bytes) {
  return std::make_unique<ArrowFooter>(bytes);
}

}  // namespace bennu::files
