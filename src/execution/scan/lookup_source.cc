// Reads the table rows whose keys an index scan has produced, a batch at a time.
#include "execution/pipeline/steps.h"
#include "execution/scan/access_paths.h"
#include "storage/codec/row_decoder.h"
#include "storage/codec/row_key.h"
#include "storage/scan/store_scan.h"

namespace bennu {
namespace {

class LookupSource final : public Source {
 public:
  LookupSource(const plan::Lookup& plan, PipelinePtr keys)
      : table_(*plan.table),
        keys_(std::move(keys)),
        store_(keys_->context().willRead(table_, table_.layout)) {
    const SlotLayout layout = layoutOf(*plan.input);
    for (const SlotId slot : plan.key) keyPositions_.push_back(layout.positionOf(slot));
    for (const SlotId slot : plan.kept) keptPositions_.push_back(layout.positionOf(slot));
    for (const ColumnSlot& column : plan.columns) columns_.push_back(column.column);
  }

  void open() override {
    rows_ = keys_->context().view(store_);
    keys_->open();
  }

  void close() noexcept override {
    keys_->close();
    rows_ = {};
  }

  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<RowReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override { return keys_->source().isParallel(); }

 private:
  class RowReader final : public Reader {
   public:
    explicit RowReader(LookupSource& source)
        : source_(source),
          worker_(*source.keys_),
          decoder_(source.table_, source.table_.layout, source.columns_) {}

    bool takeMorsel() override { return worker_.takeMorsel(); }

    const Batch* read() override {
      if (left_.empty() && !readKeys()) return nullptr;
      decoder_.clear();
      const std::size_t done = keys_.size() - left_.size();
      const bool isShort = worker_.rowsExamined() <= StoreScan::maxCachedLookups;
      if (const std::string_view key = source_.rows_.readRows(left_, decoder_, isShort);
          !key.empty())
        failStray(key);
      decoder_.decode(batch_);
      batch_.columns.resize(source_.columns_.size());
      for (const std::size_t position : source_.keptPositions_)
        batch_.columns.push_back(input_->columns[position].skip(done));
      return &batch_;
    }

    void stop() noexcept override {
      worker_.stop();
      left_ = {};
    }

   private:
    bool readKeys() {
      input_ = worker_.next();
      if (!input_) return false;
      const RowLayout& layout = source_.table_.layout;
      bytes_.clear();
      keys_.clear();
      for (std::size_t row = 0; row < input_->size; ++row) {
        key_.start(layout);
        for (std::size_t part = 0; part < layout.key.size(); ++part) {
          key_.add(layout.key[part], input_->columns[source_.keyPositions_[part]], row);
        }
        keys_.push_back(bytes_.copy(key_.finish()));
      }
      left_ = keys_;
      return true;
    }

    [[noreturn]] void failStray(std::string_view key) const {
      const Table& table = source_.table_;
      fail(ErrorCode::Corruption,
           "Stored data is damaged: an index has the row {}, and its table does not. Run CHECK "
           "TABLE {}.",
           describeKey(table, key), table.name.toSql());
    }

    LookupSource& source_;
    Pipeline::Worker worker_;
    const Batch* input_ = nullptr;
    RowDecoder decoder_;
    RowKeyBuilder key_;
    Arena bytes_;
    std::vector<std::string_view> keys_;
    std::span<const std::string_view> left_;
    Batch batch_;
  };

  const Table& table_;
  PipelinePtr keys_;
  const ExecutionContext::ReadStore& store_;
  std::vector<std::size_t> keyPositions_;
  std::vector<std::size_t> keptPositions_;
  std::vector<ColumnId> columns_;
  StoreView rows_;
};

}  // namespace

std::unique_ptr<Source> makeLookup(const plan::Lookup& lookup, PipelinePtr keys) {
  return std::make_unique<LookupSource>(lookup, std::move(keys));
}

}  // namespace bennu
