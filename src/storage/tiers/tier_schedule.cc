#include "storage/tiers/tier_schedule.h"

#include <algorithm>
#include <utility>

#include "storage/files/archived_rows.h"
#include "storage/tiers/archive_rewrite.h"
#include "storage/tiers/range_moves.h"
#include "storage/tiers/tier_policy.h"

namespace bennu {
namespace {

constexpr std::chrono::seconds pauseBetweenVisits(1);
constexpr std::chrono::seconds pauseAfterFailure(60);
// A merge rewrites whole files, so the pause after it is this many times as long as it took.
constexpr int pauseToMergeRatio = 20;

bool hasRangeToDrop(const Table& table, std::int64_t now) {
  const std::vector<Range>& ranges = table.layout.ranges->list;
  return table.tiers.dropAfter && !ranges.empty() &&
         isOlderThan(table, ranges.front(), *table.tiers.dropAfter, now);
}

}  // namespace

void TierSchedule::withTable(
    TableId table, bool locksDefinition, const Cancellation& cancellation,
    absl::FunctionRef<void(const BuildResources&, const CatalogVersion&, const Table&)> work) {
  LockOwner locks(catalogManager_.locks(), budget_, catalogManager_.storage().scratchDirectory());
  locks.exchangeCancellation(&cancellation);
  if (locksDefinition && !locks.tryAcquire(lock_keys::ofDefinition(table), LockMode::Exclusive))
    return;
  const CatalogVersionPtr version = catalogManager_.current();
  if (const Table* current = version->catalog.findTable(table))
    work({catalogManager_, locks, budget_, pool_, cancellation}, *version, *current);
}

void TierSchedule::addRanges(TableId table, const Cancellation& cancellation) {
  const std::int64_t now = catalogManager_.clock().now();
  const TablePtr seen = catalogManager_.current()->catalog.shareTable(table);
  if (!seen || !withDueRanges(*seen, now)) return;
  withTable(table, /*locksDefinition=*/true, cancellation,
            [&](const BuildResources& resources, const CatalogVersion& /*version*/,
                const Table& current) {
              const std::optional<Ranges> ranges = withDueRanges(current, now);
              if (!ranges) return;
              StandaloneChange(resources, [&](SchemaChange& change) {
                Table changed = current;
                changed.setRanges(*ranges);
                change.put(std::move(changed));
              }).publish();
            });
}

void TierSchedule::dropOldRanges(TableId table, const Cancellation& cancellation) {
  const std::int64_t now = catalogManager_.clock().now();
  const TablePtr seen = catalogManager_.current()->catalog.shareTable(table);
  for (bool mayHaveMore = seen && hasRangeToDrop(*seen, now); std::exchange(mayHaveMore, false);) {
    withTable(
        table, /*locksDefinition=*/true, cancellation,
        [&](const BuildResources& resources, const CatalogVersion& version, const Table& current) {
          // A drop would make the build of an index start again.
          if (!hasRangeToDrop(current, now) ||
              std::ranges::count(current.indexes, IndexState::Building, &Index::state) > 0)
            return;
          if (version.catalog.isReferenced(table))
            fail(ErrorCode::ChangeNotAllowed,
                 "DROP_AFTER does not drop ranges while a foreign key refers to the table.");
          dropRange(resources, table, current.layout.ranges->list.front().id);
          mayHaveMore = true;
        });
  }
}

// An empty range stays hot, where a backfill is cheapest.
void TierSchedule::archiveOldRanges(TableId table, const Cancellation& cancellation) {
  const std::int64_t now = catalogManager_.clock().now();
  withTable(
      table, /*locksDefinition=*/false, cancellation,
      [&](const BuildResources& resources, const CatalogVersion& version, const Table& current) {
        for (const Range& range : current.layout.ranges->list) {
          if (!current.tiers.archiveAfter ||
              !isOlderThan(current, range, *current.tiers.archiveAfter, now))
            return;
          if (!range.isArchived &&
              Cursor(version.store(current.layout).keySpace(), nullptr, Direction::Forward)
                  .start(spanOfRange(range.id)))
            archiveRange(resources, table, range.id);
        }
      });
}

// Late rows tend to come together, so a merge waits for the second visit that sees any.
void TierSchedule::mergeLateRows(TableId table, Visit& visit, const Cancellation& cancellation) {
  const Clock::time_point start = Clock::now();
  withTable(
      table, /*locksDefinition=*/false, cancellation,
      [&](const BuildResources& resources, const CatalogVersion& version, const Table& current) {
        const bool hasLate = current.layout.ranges->hasArchive() &&
                             hasLateRows(version.store(current.layout).keySpace(), nullptr, {});
        if (!std::exchange(visit.hadLateRows, hasLate) || !hasLate || start < visit.mergeDue)
          return;
        rewriteArchives(resources, table, RewriteCause::LateRows);
        visit.mergeDue = Clock::now() + (Clock::now() - start) * pauseToMergeRatio;
        visit.hadLateRows = false;
      });
}

void TierSchedule::visit(TableId table, const Cancellation& cancellation) {
  Visit& visit = visits_[table];
  if (Clock::now() < visit.due) return;
  visit.due = Clock::now() + pauseAfterFailure;
  // One step that keeps failing must not stop the others.
  std::exception_ptr failure;
  const auto attempt = [&](absl::FunctionRef<void()> step) {
    try {
      step();
    } catch (const std::exception&) {
      if (!failure) failure = std::current_exception();
    }
  };
  attempt([&] { dropOldRanges(table, cancellation); });
  attempt([&] { addRanges(table, cancellation); });
  attempt([&] { archiveOldRanges(table, cancellation); });
  attempt([&] { mergeLateRows(table, visit, cancellation); });
  if (failure) std::rethrow_exception(failure);
  visit.due = Clock::now() + pauseBetweenVisits;
}

void TierSchedule::follow(const Catalog& catalog) {
  std::erase_if(visits_, [&](const auto& visit) { return !catalog.findTable(visit.first); });
}

}  // namespace bennu
