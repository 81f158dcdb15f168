// Scans a Parquet table or an external one: the row groups of its files, and then the rows that the
// transaction has inserted but not committed.
#include <optional>

#include "execution/scan/scan_source.h"
#include "sql/physical/scan_keys_builder.h"
#include "storage/scan/file_walk.h"
#include "storage/scan/row_group_reader.h"

namespace bennu {
namespace {

class ParquetSource final : public Source {
 public:
  ParquetSource(const plan::Scan& plan, ExecutionContext& context, ScanCounts* counts)
      : plan_(plan),
        context_(context),
        store_(context.willRead(*plan.table, plan.layout())),
        keyBuilder_(plan, context.run),
        shape_(scanShapeOf(plan, context.run, counts)),
        uncommitted_(makeStoreSource(plan, context, counts)) {}

  void open() override {
    const StoreView view = context_.view(store_);
    const KeySet keys = keyBuilder_.keys().keys;
    if (progress().hasListener())
      progress().expect(ProgressMeter::Phase::Scanning, view.store->estimateRows());
    if (keys.isEmpty()) return;
    registry_ = &view.store->files().registry();
    files_.start(
        filesAmong(listFilesOf(*plan_.table, view, *context_.cancellation), plan_.layout(), keys));
    hasUncommittedRows_ = !view.pending.empty();
    if (hasUncommittedRows_) uncommitted_->open();
  }

  void close() noexcept override {
    files_.stop();
    filters_.reset();
    uncommitted_->close();
    hasUncommittedRows_ = false;
  }

  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<MorselReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override { return !plan_.isSerial; }
  void setTopNFilter(const TopNFilter& filter) override { shape_.topNFilter = &filter; }

 private:
  // A morsel is one row group, or else a morsel of the uncommitted rows, which come last.
  class MorselReader final : public Reader {
   public:
    explicit MorselReader(ParquetSource& source)
        : source_(source), uncommitted_(source.uncommitted_->makeReader()) {}

    bool takeMorsel() override {
      isStarted_ = false;
      return source_.nextRowGroup(group_) ||
             (source_.hasUncommittedRows_ && uncommitted_->takeMorsel());
    }

    const Batch* read() override {
      if (!group_.file) return uncommitted_->read();
      if (!rows_) rows_.emplace(source_.shape_);
      if (!std::exchange(isStarted_, true)) rows_->start(group_, {}, *source_.filters_);
      if (!rows_->read(batch_)) return nullptr;
      if (source_.progress().hasListener()) source_.progress().advance(batch_.size);
      return &batch_;
    }

    void stop() noexcept override {
      rows_.reset();
      group_ = {};
      uncommitted_->stop();
    }

   private:
    ParquetSource& source_;
    std::unique_ptr<Reader> uncommitted_;
    RowGroup group_;
    std::optional<RowGroupReader> rows_;
    bool isStarted_ = false;
    Batch batch_;
  };

  [[nodiscard]] ProgressMeter& progress() const { return context_.cancellation->progress(); }

  bool nextRowGroup(RowGroup& group) {
    group = {};
    if (files_.isDone() || !files_.next(*registry_, *plan_.table, group)) return false;
    if (!filters_) filters_ = shape_.makeFilters();
    return true;
  }

  const plan::Scan& plan_;
  ExecutionContext& context_;
  const ExecutionContext::ReadStore& store_;
  ScanKeysBuilder keyBuilder_;
  ScanShape shape_;
  // The table's store holds no rows, so a scan of it returns just those of the transaction.
  std::unique_ptr<Source> uncommitted_;
  bool hasUncommittedRows_ = false;
  FileRegistry* registry_ = nullptr;
  FileWalk files_;
  std::optional<std::vector<ValueFilter>> filters_;
};

}  // namespace

std::unique_ptr<Source> makeParquetSource(const plan::Scan& scan, ExecutionContext& context,
                                          ScanCounts* counts) {
  return std::make_unique<ParquetSource>(scan, context, counts);
}

}  // namespace bennu
