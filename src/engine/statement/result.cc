#include "engine/statement/result.h"

namespace bennu {

StoredResult::StoredResult(std::vector<ResultColumn> columns) : columns_(std::move(columns)) {
  std::vector<DataType> types;
  types.reserve(columns_.size());
  for (const ResultColumn& column : columns_) types.push_back(column.type);
  rows_ = RowBuffer(types);
}

const Batch* StoredResult::next() {
  if (emitted_ == rows_.size()) return nullptr;
  rows_.view(batch_, emitted_);
  emitted_ += batch_.size;
  return &batch_;
}

void StoredResult::close() noexcept {
  rows_.release();
  emitted_ = 0;
}

}  // namespace bennu
