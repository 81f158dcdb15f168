#include "execution/sort/top_cutoff.h"

#include <algorithm>

namespace bennu {
namespace {

// Returns the stored column that a slot of `node` is a copy of, or null. It looks only through
// filters, projections and choices.
const Column* scannedColumn(const plan::Node& node, SlotId slot) {
  if (const auto* scan = std::get_if<plan::Scan>(&node.kind)) {
    const auto found = std::ranges::find(scan->columns, slot, &ColumnSlot::slot);
    return found == scan->columns.end() ? nullptr : &scan->table->column(found->column);
  }
  if (const auto* filter = std::get_if<plan::Filter>(&node.kind)) {
    return scannedColumn(*filter->input, slot);
  }
  // The first path is enough: the scan of any other path either has the same column in this slot,
  // or does not read that column.
  if (const auto* choice = std::get_if<plan::Choice>(&node.kind))
    return scannedColumn(*choice->paths.front().root, slot);
  const auto* project = std::get_if<plan::Project>(&node.kind);
  if (!project) return nullptr;
  const auto position = std::ranges::find(node.output, slot, &Slot::id) - node.output.begin();
  const auto* column = project->expressions[position]->as<expr::Column>();
  return column ? scannedColumn(*project->input, column->slot) : nullptr;
}

}  // namespace

std::unique_ptr<TopCutoff> TopCutoff::of(const plan::Sort& sort) {
  const SortKey& key = sort.keys.front();
  const Column* column = sort.limitOffset.limit ? scannedColumn(*sort.input, key.slot) : nullptr;
  return column ? std::make_unique<TopCutoff>(*column, key) : nullptr;
}

void TopCutoff::clear() {
  const std::scoped_lock lock(mutex_);
  cutoff_.reset();
  filter_.set(std::nullopt);
}

bool TopCutoff::comesBefore(const Value& one, const Value& other) const {
  if (one.isNull() || other.isNull()) return !other.isNull();
  return withPhysical(column_.type.physical(), [&]<typename T>() {
    return key_.isDescending ? isLess(other.as<T>(), one.as<T>())
                             : isLess(one.as<T>(), other.as<T>());
  });
}

void TopCutoff::offer(const Value& value) {
  if (value.isNull() && key_.nullsLast) return;
  const std::scoped_lock lock(mutex_);
  if (cutoff_ && !comesBefore(value, *cutoff_)) return;
  cutoff_ = value;

  const KeyPart part = boundsPartOf(column_.type);
  std::vector<KeySet> contenders;
  if (!key_.nullsLast) contenders.push_back(KeySet::isNull(0, part));
  if (!value.isNull()) {
    contenders.push_back(key_.isDescending ? KeySet::above(0, part, value, /*orEqual=*/true)
                                           : KeySet::below(0, part, value, /*orEqual=*/true));
  }
  filter_.set(ValueFilter(column_.id, KeySet::unionOf(contenders)));
}

}  // namespace bennu
