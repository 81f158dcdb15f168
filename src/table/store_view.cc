#include "table/store_view.h"

namespace bennu {

std::string_view StoreView::findStored(std::string_view key, std::string& scratch) const {
  const std::string_view present =
      store->family().get(key, snapshot, scratch) ? scratch : std::string_view();
  if (!past.table) return present;
  std::string version;
  scratch = std::string(past.find(key, present, version));
  return scratch;
}

std::string_view StoreView::find(std::string_view key, std::string& scratch) const {
  const PendingRow* row = pending.find(key);
  if (!row) return findStored(key, scratch);
  if (row->kind != WriteKind::Upsert) return row->value;
  std::string stored;
  return resolveValue(*row, findStored(key, stored), layout->values, scratch);
}

void StoreView::findAll(std::span<const std::string_view> keys, const Visitor& visit) const {
  std::string scratch;
  std::string version;
  std::size_t next = 0;
  const auto visitNext = [&](std::string_view stored) {
    if (past.table) stored = past.find(keys[next], stored, version);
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
