#include "storage/scan/row_group_reader.h"

#include <algorithm>

namespace bennu {

RowGroupReader::RowGroupReader(const ScanShape& shape)
    : shape_(shape), ids_(shape_.columns), indexes_(ids_.size()) {
  for (const ColumnId column : shape_.keyTestColumns) {
    if (positionOf(column) == ids_.size()) ids_.push_back(column);
  }
  columns_.reserve(ids_.size());
}

std::size_t RowGroupReader::positionOf(ColumnId column) const {
  return std::ranges::find(ids_, column) - ids_.begin();
}

void RowGroupReader::start(const RowGroup& group, std::span<const BlockSelection> blocks,
                           std::span<const ValueFilter> filters) {
  blocks_ = blocks;
  columns_.clear();
  nextRow_ = rows_ = 0;
  if (file_ != group.file) {
    file_ = nullptr;
    sources_.clear();
    for (const ColumnId column : ids_)
      sources_.push_back(sourceOf(*group.file, *shape_.table, column));
    file_ = group.file;
  }
  if (!file_->guarded([&] { return mayAnyRowPass(group.index, filters); }))
    return shape_.count(&ScanCounts::rowGroupsSkipped);
  shape_.count(&ScanCounts::rowGroupsRead);
  for (const ColumnSource& source : sources_) columns_.emplace_back(*file_, group.index, source);
  rows_ = file_->footer().groups()[group.index];
}

bool RowGroupReader::mayAnyRowPass(std::size_t group, std::span<const ValueFilter> filters) const {
  const auto mayPass = [&](const ValueFilter& filter) {
    const std::optional<ZoneMap> summary =
        zoneMapOf(*file_, group, sources_[positionOf(filter.column())]);
    return !summary || filter.mayPass(*summary, file_->footer().groups()[group]);
  };
  const std::optional<ValueFilter> topNFilter =
      shape_.topNFilter ? shape_.topNFilter->get() : std::nullopt;
  return std::ranges::all_of(filters, mayPass) && (!topNFilter || mayPass(*topNFilter));
}

bool RowGroupReader::read(Batch& batch) {
  const std::size_t blockRows = file_->isArchive() ? file_->fenceKeys().blockRows : batchRows;
  const auto selectionAt = [&](std::size_t row) {
    return file_->isArchive() ? blocks_[row / blockRows] : BlockSelection::All;
  };
  while (nextRow_ < rows_ && selectionAt(nextRow_) == BlockSelection::None) nextRow_ += blockRows;
  if (nextRow_ >= rows_) return false;

  const std::size_t first = nextRow_;
  nextRow_ += blockRows;
  batch.size = std::min(blockRows, rows_ - first);
  batch.columns.resize(shape_.columns.size());
  for (std::size_t i = 0; i < batch.columns.size(); ++i)
    batch.columns[i] = columns_[i].read(first, batch.size);
  if (selectionAt(first) == BlockSelection::Some && shape_.keyTest) keepWantedKeys(first, batch);
  return true;
}

void RowGroupReader::keepWantedKeys(std::size_t first, Batch& batch) {
  if (!keyTest_) keyTest_ = Evaluator::compile(shape_.keyTest, shape_.keyTestSlots, *shape_.run);
  keys_.size = batch.size;
  keys_.columns.clear();
  for (const ColumnId column : shape_.keyTestColumns) {
    const std::size_t position = positionOf(column);
    keys_.columns.push_back(position < batch.columns.size()
                                ? batch.columns[position]
                                : columns_[position].read(first, batch.size));
  }
  const Selection kept = keyTest_->filter(keys_, allRows(batch.size));
  if (std::exchange(batch.size, kept.size()) == kept.size() || kept.empty()) return;
  for (std::size_t i = 0; i < batch.columns.size(); ++i)
    batch.columns[i] = batch.columns[i].select(kept, indexes_[i]);
}

}  // namespace bennu
