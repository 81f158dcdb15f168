// Scans a table or an index whose rows are in a store, in segments or in archives.
#include <algorithm>

#include "execution/scan/scan_source.h"
#include "sql/physical/row_counts.h"
#include "sql/physical/scan_keys_builder.h"
#include "storage/scan/scan_estimate.h"
#include "storage/scan/store_scan_reader.h"

namespace bennu {
namespace {

// A reader starts with a small batch, so that the first row comes soon, and doubles from there.
constexpr std::size_t firstBatchRows = 128;

class StoreSource final : public Source {
 public:
  StoreSource(const plan::Scan& plan, ExecutionContext& context, ScanCounts* counts)
      : plan_(plan),
        context_(context),
        store_(context.willRead(*plan.table, plan.layout())),
        keyBuilder_(plan, context.run),
        shape_(scanShapeOf(plan, context.run, counts)),
        scan_(shape_) {}

  void open() override {
    StoreView view = context_.view(store_);
    if (plan_.access.wholeKey.empty()) {
      const std::uint64_t goal = countsOf(plan_.goal, context_.run).end();
      firstRows_ =
          goal == UINT64_MAX ? firstBatchRows : std::clamp<std::uint64_t>(goal, 1, batchRows);
      ScanOptions options = plan_.options;
      options.mayEndEarly = goal <= batchRows;
      ScanKeys keys = keyBuilder_.keys();
      if (context_.cancellation->progress().hasListener()) expectRows(*view.store, keys);
      scan_.open(std::move(view), keys, options, context_.cacheBytes);
    } else if (const std::string_view key = keyBuilder_.wholeKey(); !key.empty()) {
      scan_.openAtKey(std::move(view), key);
    }
  }

  void close() noexcept override { scan_.close(); }

  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<MorselReader>(*this);
  }

  [[nodiscard]] bool isParallel() const override { return !plan_.isSerial; }
  void setTopNFilter(const TopNFilter& filter) override { shape_.topNFilter = &filter; }

 private:
  void expectRows(Store& store, const ScanKeys& wanted) const {
    const RowLayout& layout = plan_.layout();
    std::uint64_t rows = store.estimateRows();
    if (!wanted.keys.isEverything() || !wanted.rangeValues.isEverything()) {
      rows = estimateScan(*store.guideposts(), layout, wanted).value_or(DataSize()).rows +
             (plan_.index ? 0 : estimateArchives(layout, wanted).rows);
    }
    context_.cancellation->progress().expect(ProgressMeter::Phase::Scanning, rows);
  }

  class MorselReader final : public Reader {
   public:
    explicit MorselReader(StoreSource& source) : source_(source), reader_(source.scan_) {}

    bool takeMorsel() override {
      if (rowsRead_ > 0) source_.scan_.expectManyRows();
      if (!source_.scan_.nextMorsel(reader_.morsel())) return false;
      reader_.start(*source_.context_.cancellation);
      // The filters of a chunk may drop its rows before they are counted.
      if (const Chunk* chunk = reader_.morsel().chunk) progress().advance(chunk->rows());
      return true;
    }

    const Batch* read() override {
      const std::size_t maxRows = std::clamp(rowsRead_ * 2, source_.firstRows_, batchRows);
      if (!reader_.read(batch_, maxRows)) return nullptr;
      rowsRead_ += batch_.size;
      if (!reader_.morsel().chunk && progress().hasListener()) progress().advance(batch_.size);
      return &batch_;
    }

    void stop() noexcept override {
      reader_.stop();
      rowsRead_ = 0;
    }

   private:
    [[nodiscard]] ProgressMeter& progress() const {
      return source_.context_.cancellation->progress();
    }

    StoreSource& source_;
    StoreScanReader reader_;
    Batch batch_;
    std::size_t rowsRead_ = 0;
  };

  const plan::Scan& plan_;
  ExecutionContext& context_;
  const ExecutionContext::ReadStore& store_;
  ScanKeysBuilder keyBuilder_;
  ScanShape shape_;
  StoreScan scan_;
  std::size_t firstRows_ = firstBatchRows;
};

}  // namespace

std::unique_ptr<Source> makeStoreSource(const plan::Scan& scan, ExecutionContext& context,
                                        ScanCounts* counts) {
  return std::make_unique<StoreSource>(scan, context, counts);
}

}  // namespace bennu
