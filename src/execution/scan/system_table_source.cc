// Scans a system table. All of its rows are made when the scan opens.

#include "execution/scan/scan_source.h"
#include "execution/scan/system_rows.h"

namespace bennu {
namespace {

class SystemScan final : public Operator {
 public:
  SystemScan(const Table& table, const ExecutionContext& context)
      : table_(table), context_(context) {}

  void open() override {
    rows_ = makeSystemRows(table_, *context_.point.version,
                           context_.transaction.catalogManager().sequences(), context_.tenant,
                           context_.addActivityRows);
    emitted_ = 0;
  }

  const Batch* next() override {
    if (emitted_ == rows_.size()) return nullptr;
    rows_.view(batch_, emitted_);
    emitted_ += batch_.size;
    return &batch_;
  }

  void close() noexcept override { rows_ = RowBuffer(); }

 private:
  const Table& table_;
  const ExecutionContext& context_;
  RowBuffer rows_;
  Batch batch_;
  std::size_t emitted_ = 0;
};

}  // namespace

std::unique_ptr<Source> makeSystemTableSource(const plan::Scan& scan, ExecutionContext& context) {
  return makeSerialSource(std::make_unique<SystemScan>(*scan.table, context));
}

}  // namespace bennu
