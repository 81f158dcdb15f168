// Reads a mapped view, whose rows are in another program's RocksDB. It seeks to each span of keys,
// and decodes the entries there.

#include <optional>
#include <vector>

#include "base/types/row_buffer.h"
#include "execution/pipeline/steps.h"
#include "execution/scan/scan_source.h"
#include "sql/physical/key_set_builder.h"
#include "storage/codec/mapped_row.h"
#include "storage/kv/foreign_store.h"

namespace bennu {
namespace {

class MappedScan final : public Operator {
 public:
  MappedScan(const plan::Scan& plan, std::span<const Slot> output, ExecutionContext& context)
      : view_(*plan.table),
        context_(context),
        keyBuilder_(plan.access, view_.layout, context.run),
        rows_(typesOf(output)) {}

  void open() override {
    const Mapping& mapping = *view_.as<ViewDefinition>().mapping;
    spans_ = mapped::spansOf(view_, keyBuilder_.keys());
    nextSpan_ = 0;
    isOnEntry_ = false;
    batchSize_ = firstBatchRows;
    cursor_.emplace(context_.transaction.catalogManager().foreignStores().open(mapping.directory,
                                                                               mapping.family));
  }

  const Batch* next() override {
    constexpr std::size_t maxBytes = std::size_t{1} << 20;
    context_.cancellation->check();
    rows_.reset();
    for (std::size_t bytes = 0; rows_.size() < batchSize_ && bytes < maxBytes && advance();) {
      mapped::decodeRow(view_, cursor_->key(), cursor_->value(), row_);
      rows_.append(row_);
      bytes += cursor_->key().size() + cursor_->value().size();
    }
    batchSize_ = std::min(2 * batchSize_, batchRows);
    if (rows_.size() == 0) return nullptr;
    rows_.view(batch_);
    return &batch_;
  }

  void close() noexcept override { cursor_.reset(); }

 private:
  static constexpr std::size_t firstBatchRows = 16;

  bool advance() {
    isOnEntry_ = isOnEntry_ && cursor_->step();
    while (!isOnEntry_ && nextSpan_ < spans_.size()) {
      context_.cancellation->check();
      isOnEntry_ = cursor_->start(spans_[nextSpan_++]);
    }
    return isOnEntry_;
  }

  const Table& view_;
  ExecutionContext& context_;
  KeySetBuilder keyBuilder_;
  std::optional<ForeignCursor> cursor_;
  std::vector<KeySpan> spans_;
  std::size_t nextSpan_ = 0;
  bool isOnEntry_ = false;
  std::size_t batchSize_ = firstBatchRows;
  std::vector<Value> row_;
  RowBuffer rows_;
  Batch batch_;
};

}  // namespace

std::unique_ptr<Source> makeMappedViewSource(const plan::Scan& scan, std::span<const Slot> output,
                                             ExecutionContext& context) {
  return makeSerialSource(std::make_unique<MappedScan>(scan, output, context));
}

}  // namespace bennu
