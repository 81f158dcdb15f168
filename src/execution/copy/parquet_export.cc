#include <utility>

#include "execution/copy/export.h"
#include "storage/parquet/parquet_values.h"

namespace bennu {
namespace {

class ParquetExport final : public Export {
 public:
  ParquetExport(std::span<const ResultColumn> columns, const CopyOptions& options,
                MemoryBudget& budget, files::ByteSink& out)
      : memory_(budget), maxBytes_(maxGroupBytes(budget)) {
    std::vector<files::Field> fields;
    for (const ResultColumn& column : columns) {
      fields.push_back({freeFieldName(fields, column.label), parquetTypeOf(column.type)});
      buffers_.emplace_back(column.type, fields.back().type, quoteIfNeeded(column.label),
                            /*keepsResiduals=*/false);
    }
    writer_ = files::library().writeParquet(
        out, std::move(fields), options.compression.empty() ? "SNAPPY" : options.compression);
  }

  void add(const Batch& batch) override {
    constexpr std::size_t maxRows = 131'072;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      buffers_[i].append(batch.columns[i], batch.size);
      bytes += buffers_[i].bytesUsed();
    }
    rows_ += batch.size;
    reserveForGroup(memory_, bytes);
    if (rows_ >= maxRows || bytes >= maxBytes_) finishGroup();
  }

  void finish() override {
    if (rows_ > 0) finishGroup();
    writer_->finish("");
  }

 private:
  void finishGroup() {
    std::vector<files::Block> blocks;
    for (const ColumnBuffer& buffer : buffers_) blocks.push_back(buffer.values());
    writer_->addGroup(blocks, std::exchange(rows_, 0));
    for (ColumnBuffer& buffer : buffers_) buffer.clear();
  }

  MemoryReservation memory_;
  std::size_t maxBytes_;
  std::vector<ColumnBuffer> buffers_;
  std::size_t rows_ = 0;
  std::unique_ptr<files::ParquetWriter> writer_;
};

}  // namespace

std::unique_ptr<Export> openParquetExport(std::span<const ResultColumn> columns,
                                          const CopyOptions& options, MemoryBudget& budget,
                                          files::ByteSink& out) {
  return std::make_unique<ParquetExport>(columns, options, budget, out);
}

}  // namespace bennu
