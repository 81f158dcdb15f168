#include "storage/dml/reference_queue.h"

#include <algorithm>

#include "base/common/bytes.h"

namespace bennu {
namespace {

constexpr std::size_t eventHeaderSize = 1 + sizeof(TableId) + sizeof(std::uint32_t);

}  // namespace

void reference_queue::add(SpillingMap& queue, TableId child, const ForeignKey& key, Event event,
                          std::string_view values, std::string_view newValues) {
  std::string entry(1, static_cast<char>(event));
  appendLittleEndian(entry, child);
  appendLittleEndian(entry, key.id);
  queue.put(entry.append(values), newValues);
}

// Groups are large, because a child table that has no index is scanned once for each.
void reference_queue::forEachGroup(const PendingView& queue, const MemoryBudget& budget,
                                   absl::FunctionRef<void(const Group&)> visit) {
  const std::size_t maxBytes = std::max(budget.limit() / 32, std::size_t{256} << 10);
  std::string header;
  PendingCursor cursor(queue, Direction::Forward);
  for (const PendingRow* entry = cursor.start(); entry;) {
    Group group{.continuesLast = !header.empty() && entry->key.starts_with(header)};
    header = entry->key.substr(0, eventHeaderSize);
    std::string_view fields = header;
    group.event = takeLittleEndian<Event>(fields);
    group.child = takeLittleEndian<TableId>(fields);
    group.foreignKey = takeLittleEndian<std::uint32_t>(fields);
    for (std::size_t bytes = 0; entry && entry->key.starts_with(header) && bytes < maxBytes;
         entry = cursor.step()) {
      group.values.emplace_back(entry->key.substr(eventHeaderSize));
      group.newValues.emplace_back(entry->value);
      bytes += entry->key.size() + entry->value.size() + 2 * sizeof(std::string);
    }
    visit(group);
  }
}

}  // namespace bennu
