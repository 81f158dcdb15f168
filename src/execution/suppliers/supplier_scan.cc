#include "execution/suppliers/supplier_scan.h"

#include <algorithm>

#include "execution/copy/load.h"

namespace bennu {
namespace {

// One reading of a supplier. Its readers share it, because they may outlive the scan's close().
struct Reading {
  RowSupplierPtr supplier;
  std::unique_ptr<Load> load;
  std::unique_ptr<Source> source;
  std::vector<std::size_t> positions;  // The position of each wanted column in the load's batches.
};

class SupplierReader final : public Source::Reader {
 public:
  explicit SupplierReader(const std::shared_ptr<Reading>& current) : current_(current) {}

  bool takeMorsel() override {
    if (reading_ != current_) {
      reader_ = nullptr;
      reading_ = current_;
      reader_ = reading_->source->makeReader();
    }
    return reader_->takeMorsel();
  }

  const Batch* read() override {
    const Batch* loaded = reader_->read();
    if (!loaded) return nullptr;
    batch_.size = loaded->size;
    batch_.columns.clear();
    for (const std::size_t position : reading_->positions)
      batch_.columns.push_back(loaded->columns[position]);
    return &batch_;
  }

 private:
  const std::shared_ptr<Reading>& current_;
  std::shared_ptr<Reading> reading_;
  std::unique_ptr<Source::Reader> reader_;
  Batch batch_;
};

class SupplierScan final : public Source {
 public:
  SupplierScan(const plan::SuppliedRows& rows, const ExecutionContext& context)
      : rows_(rows), context_(context) {}

  void open() override {
    auto reading = std::make_shared<Reading>(
        rows_.supplier, rows_.supplier->open(rows_.columns, *context_.cancellation));
    const std::vector<Column>& loaded = reading->load->columns();
    for (const Column& column : rows_.columns) {
      reading->positions.push_back(std::ranges::find(loaded, column.id, &Column::id) -
                                   loaded.begin());
      if (reading->positions.back() == loaded.size())
        fail(ErrorCode::TableChanged, "{} no longer has the column {}.", rows_.supplier->name,
             quoteIfNeeded(column.name));
    }
    reading->source = reading->load->makeSource();
    current_ = std::move(reading);
  }

  void close() noexcept override { current_ = nullptr; }
  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<SupplierReader>(current_);
  }
  [[nodiscard]] bool isParallel() const override { return true; }

 private:
  const plan::SuppliedRows& rows_;
  const ExecutionContext& context_;
  std::shared_ptr<Reading> current_;
};

}  // namespace

std::unique_ptr<Source> makeSupplierScan(const plan::SuppliedRows& rows,
                                         const ExecutionContext& context) {
  return std::make_unique<SupplierScan>(rows, context);
}

}  // namespace bennu
