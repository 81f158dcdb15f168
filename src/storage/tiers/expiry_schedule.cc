#include "storage/tiers/expiry_schedule.h"

#include <algorithm>
#include <exception>

#include "storage/tiers/expiry.h"
#include "storage/write_set/tombstones.h"

namespace bennu {
namespace {

constexpr std::int64_t minute = 60'000;
// The pause after a pass is at least this many times as long as the pass.
constexpr std::int64_t pauseToWorkRatio = 50;

// Returns the minimum pause between passes, in milliseconds. A pause of an eighth of the TTL keeps
// expired rows to about an eighth of the space.
std::int64_t minimumPause(const Table& table) {
  if (!table.ttl) return std::max(tombstoneLifetimeOf(table) / 8, minute);
  return table.ttl->seconds > 0 ? table.ttl->millis() / 8 : minute;
}

}  // namespace

void ExpirySchedule::removeWhatIsDue(const CatalogVersion& version,
                                     const Cancellation& cancellation) {
  std::erase_if(visits_, [&](const auto& visit) {
    const Table* table = version.catalog.findTable(visit.first);
    return !table || table->definedAt != visit.second.definedAt;
  });
  for (const auto& [name, table] : version.catalog.tables()) {
    if (!table->ttl && table->rowTsColumn == 0) continue;
    const std::int64_t start = catalogManager_.clock().now();
    const std::int64_t rest = minimumPause(*table);
    Visit& visit = visits_.try_emplace(table->id, table->definedAt, start + std::min(rest, minute))
                       .first->second;
    if (start < visit.due) continue;
    try {
      visit.due = removeExpiredRows(catalogManager_, budget_, pool_, table, cancellation);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // Readers skip expired rows anyway, and UPDATE STATISTICS reports the error.
    }
    const std::int64_t end = catalogManager_.clock().now();
    visit.due = std::max(visit.due, end + std::max(rest, (end - start) * pauseToWorkRatio));
  }
}

}  // namespace bennu
