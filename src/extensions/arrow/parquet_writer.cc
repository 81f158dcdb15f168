#include "extensions/arrow/parquet_writer.h"

#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <utility>

#include "extensions/arrow/checksums.h"
#include "extensions/arrow/file_streams.h"
#include "extensions/arrow/parquet_types.h"

namespace bennu::files {
namespace {

parquet::Compression::type codecOf(std::string_view name) {
  using Codec = parquet::Compression;
  const std::map<std::string_view, Codec::type> codecs{{"NONE", Codec::UNCOMPRESSED},
                                                       {"LZ4", Codec::LZ4},
                                                       {"SNAPPY", Codec::SNAPPY},
                                                       {"GZ", Codec::GZIP},
                                                       {"ZSTD", Codec::ZSTD}};
  return codecs.at(name);
}

template <typename Held>
std::span<const Held> valuesOf(const Block& block) {
  return {static_cast<const Held*>(block.values.data), block.values.count};
}

// Returns whether a sample of the values repeats enough for dictionary encoding to pay off. If it
// does not, integers are better stored with delta encoding.
bool isRepetitive(const Block& block, Physical physical) {
  constexpr std::size_t sampled = 4096;
  return withPhysical(physical, [&]<typename Held>() {
    const std::span<const Held> all = valuesOf<Held>(block);
    std::array<Held, sampled> room;
    const std::span sample = std::span(room).first(std::min(all.size(), sampled));
    std::ranges::copy(all.first(sample.size()), sample.begin());
    std::ranges::sort(sample, isLess<Held>);
    const std::size_t repeats = std::ranges::unique(sample, isEqual<Held>).size();
    return repeats >= sample.size() / (std::same_as<Held, std::string_view> ? 4 : 2);
  });
}

// The definition and repetition levels of one column chunk, which encode its NULLs and lists.
struct Levels {
  Levels(const Block& block, std::size_t rows, std::int16_t valueLevel) {
    const auto levelOf = [&](std::size_t value) {
      return static_cast<std::int16_t>(valueLevel -
                                       (block.values.nulls && block.values.nulls[value] ? 1 : 0));
    };
    std::size_t next = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      if (!block.listEnds) {
        definitions.push_back(levelOf(row));
        continue;
      }
      const std::size_t first = definitions.size();
      if (next == block.listEnds[row]) definitions.push_back(block.listNulls[row] ? 0 : 1);
      for (; next < block.listEnds[row]; ++next) definitions.push_back(levelOf(next));
      repetitions.resize(definitions.size(), 1);
      repetitions[first] = 0;
    }
  }

  std::vector<std::int16_t> definitions;
  std::vector<std::int16_t> repetitions;
};

// Writes a Block as one Parquet column chunk.
class ChunkWriter {
 public:
  ChunkWriter(parquet::ColumnWriter& column, const Block& block, std::size_t rows)
      : column_(column),
        block_(block),
        levels_(block, rows, column.descr()->max_definition_level()) {}

  void write(Physical physical) {
    const auto same = [](auto value) { return value; };
    switch (physical) {
      case Physical::Int64:
        if (!column_.descr()->logical_type()->is_date()) return writeIntegers<std::int64_t>(same);
        return writeIntegers<std::int64_t>([](std::int64_t millis) {
          return std::clamp<std::int64_t>(millis / 86'400'000, INT32_MIN, INT32_MAX);
        });
      case Physical::Timestamp:
        return writeIntegers<Timestamp>([](const Timestamp& instant) {
          return instant.seconds * 1'000'000 + instant.nanos / 1000;
        });
      case Physical::Double:
        return column_.type() == parquet::Type::FLOAT ? writeAs<parquet::FloatType, double>(same)
                                                      : writeAs<parquet::DoubleType, double>(same);
      case Physical::Decimal:
        if (column_.type() == parquet::Type::FIXED_LEN_BYTE_ARRAY) return writeWideDecimals();
        return writeIntegers<Decimal>([](const Decimal& number) { return number.unscaled(); });
      case Physical::Bytes:
        if (column_.type() == parquet::Type::BYTE_ARRAY)
          return writeAs<parquet::ByteArrayType, std::string_view>(same);
        return writeAs<parquet::FLBAType, std::string_view>([](std::string_view bytes) {
          return reinterpret_cast<const std::uint8_t*>(bytes.data());
        });
    }
  }

 private:
  template <typename Held, typename Convert>
  void writeIntegers(const Convert& convert) {
    if (column_.type() == parquet::Type::BOOLEAN)
      return writeAs<parquet::BooleanType, Held>(convert);
    column_.type() == parquet::Type::INT32 ? writeAs<parquet::Int32Type, Held>(convert)
                                           : writeAs<parquet::Int64Type, Held>(convert);
  }

  void writeWideDecimals() {
    using BigEndian = std::array<std::uint8_t, sizeof(Decimal::Unscaled)>;
    std::vector<BigEndian> bytes;
    bytes.reserve(block_.values.count);
    writeAs<parquet::FLBAType, Decimal>([&](const Decimal& number) {
      std::ranges::reverse(bytes.emplace_back(std::bit_cast<BigEndian>(number.unscaled())));
      return bytes.back().data();
    });
  }

  template <typename DType, typename Held, typename Convert>
  void writeAs(const Convert& convert) {
    using Stored = DType::c_type;
    const std::span<const Held> values = valuesOf<Held>(block_);
    const auto stored =
        std::make_unique<Stored[]>(values.size());  // NOLINT(*-avoid-c-arrays): it may be of bool.
    std::size_t count = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!block_.values.nulls || !block_.values.nulls[i])
        stored[count++] = static_cast<Stored>(convert(values[i]));
    }
    static_cast<parquet::TypedColumnWriter<DType>&>(column_).WriteBatch(
        std::ssize(levels_.definitions), levels_.definitions.data(),
        block_.listEnds ? levels_.repetitions.data() : nullptr, stored.get());
  }

  parquet::ColumnWriter& column_;
  const Block& block_;
  Levels levels_;
};

class ArrowParquetWriter final : public ParquetWriter {
 public:
  ArrowParquetWriter(ByteSink& file, std::vector<Field> fields, std::string_view compression)
      : stream_(std::make_shared<HashingStream>(file)),
        fields_(std::move(fields)),
        codec_(codecOf(compression)) {}
  ArrowParquetWriter(const ArrowParquetWriter&) = delete;
  ArrowParquetWriter& operator=(const ArrowParquetWriter&) = delete;
  // Arrow's writer appends the footer when it is destroyed. The stream is detached first, so that
  // an abandoned file does not look complete.
  ~ArrowParquetWriter() override { stream_->detach(); }

  void addGroup(std::span<const Block> columns, std::size_t rows) override {
    if (!writer_) open(columns);
    parquet::RowGroupWriter& group = *writer_->AppendRowGroup();
    parquet::ColumnWriter* column = group.NextColumn();
    stream_->takeHash();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      ChunkWriter(*column, columns[i], rows).write(physicalOf(fields_[i]));
      // Both NextColumn() and Close() write out the current column chunk.
      if (i + 1 < columns.size()) {
        column = group.NextColumn();
      } else {
        group.Close();
      }
      checksums_ += std::format("{:016x}", stream_->takeHash());
    }
  }

  void finish(const std::string& note) override {
    if (!writer_) open({});
    writer_->AddKeyValueMetadata(arrow::key_value_metadata(
        {std::string(checksumsKey), std::string(noteKey)}, {checksums_, note}));
    writer_->Close();
  }

 private:
  static Physical physicalOf(const Field& field) { return field.type.scalarType().physical(); }

  // Opens the writer. `columns` is the first row group, if any, and determines the encodings.
  void open(std::span<const Block> columns) {
    parquet::schema::NodeVector nodes;
    for (const Field& field : fields_) nodes.push_back(nodeOf(field));
    const auto root = std::static_pointer_cast<parquet::schema::GroupNode>(
        parquet::schema::GroupNode::Make("schema", parquet::Repetition::REQUIRED, nodes));
    parquet::SchemaDescriptor schema;
    schema.Init(root);

    parquet::WriterProperties::Builder properties;
    properties.created_by(std::string(writerName))
        ->compression(codec_)
        ->enable_page_checksum()
        ->disable_write_page_index();
    properties.set_size_statistics_level(parquet::SizeStatisticsLevel::None);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (isRepetitive(columns[i], physicalOf(fields_[i]))) continue;
      const parquet::ColumnDescriptor& column = *schema.Column(static_cast<int>(i));
      properties.disable_dictionary(column.path());
      if (column.physical_type() == parquet::Type::INT32 ||
          column.physical_type() == parquet::Type::INT64)
        properties.encoding(column.path(), parquet::Encoding::DELTA_BINARY_PACKED);
    }
    writer_ = parquet::ParquetFileWriter::Open(stream_, root, properties.build());
  }

  std::shared_ptr<HashingStream> stream_;
  std::vector<Field> fields_;
  parquet::Compression::type codec_;
  std::unique_ptr<parquet::ParquetFileWriter> writer_;
  std::string checksums_;
};

}  // namespace

std::unique_ptr<ParquetWriter> makeParquetWriter(ByteSink& file, std::vector<Field> fields,
                                                 std::string_view compression) {
  return std::make_unique<ArrowParquetWriter>(file, std::move(fields), compression);
}

}  // namespace bennu::files
