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
#include "extensions/arrow/file_streams.h"
#include "extensions/arrow/json_reader.h"
#include "extensions/arrow/value_conversion.h"

namespace bennu::files {
namespace {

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
