#include "storage/index/index_overlays.h"

#include <algorithm>
#include <array>

#include "storage/codec/row_key.h"
#include "storage/index/index_entries.h"

namespace bennu {

void IndexOverlays::addToJournal(std::string key) {
  journalBytes_ += sizeof(std::string) + key.size();
  journal_.push_back(std::move(key));
  ++position_;
}

void IndexOverlays::clearJournal() noexcept {
  journal_.clear();
  journalBytes_ = 0;
}

void IndexOverlays::noteWritten(std::span<const PendingRow> rows) {
  if (!keepsJournal_) {
    position_ += rows.size();
    return;
  }
  for (const PendingRow& row : rows) addToJournal(std::string(row.key));
}

void IndexOverlays::noteRolledBack(std::uint64_t position) {
  const auto hasSeenThem = [&](const auto& each) { return each.second->position > position; };
  if (position < journalStart() || areFarBehind()) {
    std::erase_if(overlays_, hasSeenThem);
  } else if (std::ranges::any_of(overlays_, hasSeenThem)) {
    for (std::size_t i = position - journalStart(), end = journal_.size(); i < end; ++i)
      addToJournal(journal_[i]);
  }
}

void IndexOverlays::clear() noexcept {
  overlays_.clear();
  clearJournal();
  keepsJournal_ = false;
}

// A row's entries are derived afresh from its stored and its pending state, so refreshing a row is
// right whatever has happened to it, and however often it is done.
void IndexOverlays::Overlay::refresh(const Table& table, const Index& index, const StoreView& rows,
                                     std::vector<std::string> keys) {
  if (keys.empty()) return;
  std::ranges::sort(keys);
  keys.erase(std::ranges::unique(keys).begin(), keys.end());
  // A row whose range has been dropped since it was written will never be committed.
  if (table.layout.ranges)
    std::erase_if(
        keys, [&](const std::string& key) { return !table.layout.ranges->find(rangeIdOf(key)); });

  const std::vector<std::string_view> views(keys.begin(), keys.end());
  const PendingView earlier = entryOfRow.view();
  IndexEntryMaker maker(table, index);
  std::string scratch;
  const auto write = [&](std::string_view key, std::string_view value) {
    value.empty() ? entries.putDelete(key) : entries.put(key, value);
  };
  rows.findAll(views, [&](std::size_t i, std::string_view stored, std::string_view seen) {
    const std::array<RowImage, 2> images{{{keys[i], stored}, {keys[i], seen}}};
    const std::span<const RowImage> made = maker.makePairs(images);
    const std::optional<PendingRow> previous = earlier.find(keys[i], scratch);
    removeEntry(index, made[0], made[1], write);
    if (previous)
      removeEntry(
          index,
          index.hasPostings() ? RowImage{keys[i], previous->value} : RowImage{previous->value},
          made[1], write);
    // A document has many postings, so those that are stored already are left out while that is
    // safe.
    putEntry(index, index.hasPostings() && !previous ? made[0] : RowImage(), made[1], write);
    const std::string_view noted = index.hasPostings() ? made[1].value : made[1].key;
    if (!previous || previous->value != noted) entryOfRow.put(keys[i], noted);
  });
}

std::optional<std::vector<std::string>> IndexOverlays::takeStaleRows(
    Overlay& overlay, const Table& table, const Snapshot& snapshot) const {
  if (overlay.definition != table.sequenceNumber || overlay.position < journalStart())
    return std::nullopt;
  std::vector<std::string> stale;
  if (overlay.sequence != snapshot.sequence()) {
    std::optional<std::vector<std::string>> changed =
        overlay.watch ? overlay.watch->advanceTo(snapshot.sequence()) : std::nullopt;
    if (!changed) return std::nullopt;
    const PendingView known = changed->empty() ? PendingView() : overlay.entryOfRow.view();
    std::string scratch;
    std::ranges::copy_if(*changed, std::back_inserter(stale), [&](const std::string& key) {
      return known.find(key, scratch).has_value();
    });
  }
  stale.insert(stale.end(),
               journal_.begin() + static_cast<std::ptrdiff_t>(overlay.position - journalStart()),
               journal_.end());
  return stale;
}

PendingView IndexOverlays::view(const Table& table, const Index& index, const StoreView& rows,
                                const std::shared_ptr<CommitTracker>& commits) {
  keepsJournal_ = true;
  // The overlay is taken out of the map while it changes, so that an error cannot leave a
  // half-updated overlay there.
  std::unique_ptr<Overlay> overlay = std::move(overlays_[index.layout.store]);
  overlays_.erase(index.layout.store);
  if (auto stale = overlay ? takeStaleRows(*overlay, table, *rows.snapshot) : std::nullopt) {
    overlay->refresh(table, index, rows, std::move(*stale));
  } else {
    auto built = std::make_unique<Overlay>(space_);
    // An existing watch is kept, because it has missed no commit since before this snapshot.
    if (overlay && overlay->watch) built->watch = std::move(overlay->watch);
    overlay = std::move(built);
    if (overlay->watch) (void)overlay->watch->advanceTo(rows.snapshot->sequence());
    if (!overlay->watch && commits)
      overlay->watch = std::make_unique<CommitTracker::Watch>(commits, rows.snapshot->sequence());
    std::vector<std::string> keys;
    PendingCursor cursor(rows.pending, Direction::Forward);
    for (const PendingRow* row = cursor.start(); row; row = cursor.step()) {
      keys.emplace_back(row->key);
      if (keys.size() == batchRows) overlay->refresh(table, index, rows, std::exchange(keys, {}));
    }
    overlay->refresh(table, index, rows, std::move(keys));
  }
  overlay->definition = table.sequenceNumber;
  overlay->position = position_;
  overlay->sequence = rows.snapshot->sequence();
  PendingView entries = overlay->entries.view();
  overlays_[index.layout.store] = std::move(overlay);
  return entries;
}

void IndexOverlays::catchUp(const Table& table, const StoreView& rows,
                            const std::shared_ptr<CommitTracker>& commits) {
  std::erase_if(overlays_, [&](const auto& each) { return !table.findIndex(each.first); });
  for (const Index& index : table.indexes) {
    if (overlays_.contains(index.layout.store)) (void)view(table, index, rows, commits);
  }
  clearJournal();
}

}  // namespace bennu
