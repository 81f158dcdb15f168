#include "table/store_view.h"

namespace bennu {

std::string_view StoreView::find(std::string_view key, std::string& scratch) const {
  const PendingRow* row = pending.find(key);
  if (!row) return store->family().get(key, snapshot, scratch) ? scratch : std::string_view();
  if (row->kind == WriteKind::Delete) return {};
  std::string stored;
  if (row->kind == WriteKind::Replace || !store->family().get(key, snapshot, stored))
    return row->value;
  return resolveValue(*row, stored, layout->values, scratch);
}

void StoreView::findAll(std::span<const std::string_view> keys, const Visitor& visit) const {
  std::string scratch;
  std::size_t next = 0;
  const auto visitNext = [&](std::string_view stored) {
    std::string_view seen = stored;
    if (const PendingRow* row = pending.find(keys[next])) {
      seen =
          row->kind == WriteKind::Delete ? "" : resolveValue(*row, stored, layout->values, scratch);
    }
    visit(next++, stored, seen);
  };
  store->family().getMany(keys, snapshot, [&](std::size_t index, std::string_view stored) {
    while (next < index) visitNext({});
    visitNext(stored);
  });
  while (next < keys.size()) visitNext({});
}

}  // namespace bennu
