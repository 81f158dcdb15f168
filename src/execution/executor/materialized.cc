#include "execution/executor/materialized.h"

#include "execution/executor/operators.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

// Scans a materialized subquery. Each morsel is a few blocks of its spool.
class MaterializedScan final : public Source {
 public:
  MaterializedScan(const plan::MaterializedScan& read, Materialized& shared) : shared_(shared) {
    const SlotLayout layout = layoutOf(shared.root());
    for (const SlotId slot : read.columns) positions_.push_back(layout.positionOf(slot));
  }

  void open() override {
    if (!std::exchange(isOpen_, true)) shared_.addReader();
    nextBlock_ = 0;
  }
  void close() noexcept override {
    if (std::exchange(isOpen_, false)) shared_.removeReader();
  }
  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<BlockReader>(*this);
  }
  [[nodiscard]] bool isParallel() const override { return true; }

 private:
  class BlockReader final : public Reader {
   public:
    explicit BlockReader(MaterializedScan& source) : source_(source) {}

    bool takeMorsel() override {
      constexpr std::size_t blocksPerMorsel = 8;
      rows_ = &source_.shared_.get();
      block_ = source_.nextBlock_;
      end_ = source_.nextBlock_ = std::min(block_ + blocksPerMorsel, rows_->blockCount());
      return block_ < end_;
    }

    const Batch* read() override {
      if (block_ == end_) return nullptr;
      const Batch& all = cursor_.read(*rows_, block_++);
      batch_.size = all.size;
      batch_.columns.clear();
      for (const std::size_t position : source_.positions_)
        batch_.columns.push_back(all.columns[position]);
      return &batch_;
    }

   private:
    MaterializedScan& source_;
    const RowSpool* rows_ = nullptr;
    std::size_t block_ = 0;
    std::size_t end_ = 0;
    RowSpool::Cursor cursor_;
    Batch batch_;
  };

  Materialized& shared_;
  std::vector<std::size_t> positions_;
  std::size_t nextBlock_ = 0;
  bool isOpen_ = false;
};

}  // namespace

Materialized::Materialized(const plan::Statement::Shared& plan, ExecutionContext& context)
    : plan_(plan), input_(buildPipeline(*plan.root, context)) {
  context.opensLate = true;
}

const RowSpool& Materialized::get() {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(error_);
  if (rows_) return *rows_;
  try {
    rows_.emplace(typesOf(root().output), input_->context());
    std::mutex appending;
    input_->open();
    input_->drain([&](std::size_t /*worker*/, const Batch& batch) {
      const std::scoped_lock appendLock(appending);
      rows_->append(batch);
    });
    rows_->finish();
  } catch (...) {
    error_ = std::current_exception();
    throw;
  }
  // Within a recursion, the input may read other materialized rows whose other readers have yet to
  // open. Closing it now would discard those rows.
  if (!plan_.changesWithEachStep) input_->close();
  return *rows_;
}

void Materialized::removeReader() noexcept {
  if (--readers_ == 0 && plan_.changesWithEachStep) close();
}

void Materialized::close() noexcept {
  input_->close();
  rows_.reset();
  error_ = nullptr;
}

std::unique_ptr<Source> makeMaterializedScan(const plan::MaterializedScan& read,
                                             ExecutionContext& context) {
  return std::make_unique<MaterializedScan>(read, *context.materialized.at(read.id));
}

}  // namespace bennu
