#include "storage/index/posting_merge.h"

#include <algorithm>

#include "storage/codec/posting_block.h"
#include "storage/kv/cursor.h"

namespace bennu {
namespace {

// One step of a merge. Only a merge changes blocks, so the new ones can be made without the latch.
// If a commit replaces a change meanwhile, the change stays and overrides its block.
class MergeStep {
 public:
  explicit MergeStep(Store& store)
      : store_(store),
        lists_(store.keySpace()),
        blocks_(lists_, nullptr, Direction::Forward, /*fillsCache=*/false) {}

  // Takes changes from the start of `span`, which it moves past them. Returns false if there are
  // none.
  bool readChanges(KeySpan& span) {
    constexpr std::size_t maxChanges = 2048;
    constexpr std::size_t maxBytes = std::size_t{1} << 20;
    Cursor cursor(lists_, nullptr, Direction::Forward, /*fillsCache=*/false);
    for (bool more = cursor.start(span);
         more && keys_.size() < maxChanges && bytes_.bytesHeld() < maxBytes; more = cursor.step()) {
      keys_.push_back(bytes_.copy(cursor.key()));
      values_.push_back(bytes_.copy(cursor.value()));
      changes_.push_back(
          postings::decodeChange(postings::parseKey(keys_.back()).rowKey, values_.back()));
    }
    if (!keys_.empty()) span.low = std::string(keys_.back()) + '\0';
    return !keys_.empty();
  }

  void makeBlocks() {
    for (std::size_t first = 0, end = 0; first < keys_.size(); first = end) {
      const std::string_view term = postings::parseKey(keys_[first]).term;
      while (end < keys_.size() && postings::parseKey(keys_[end]).term == term) ++end;
      mergeList(term, std::span(changes_).subspan(first, end - first));
    }
  }

  // Requires the table's latch, held exclusively.
  void commit(Storage& storage) {
    DeletedKeys merged;
    lists_.getMany(keys_, nullptr, [&](std::size_t i, std::string_view value) {
      if (value != values_[i]) return;
      batch_.remove(lists_, keys_[i]);
      merged.add(keys_[i]);
    });
    storage.write(batch_, Durability::Process);
    store_.deletedRanges().add(merged);
  }

 private:
  void mergeList(std::string_view term, std::span<const Posting> changes) {
    std::string stored;
    if (term.empty() && lists_.get(postings::keyOfTotals(), nullptr, stored))
      totals_ = PostingTotals::decode(stored);
    const std::string prefix = postings::keyOf(postings::Kind::Block, term);
    while (!changes.empty()) {
      const std::string lastKey = takeBlock(prefix, changes.front().rowKey);
      const auto count = static_cast<std::size_t>(
          std::ranges::partition_point(
              changes,
              [&](const Posting& each) { return lastKey.empty() || each.rowKey <= lastKey; }) -
          changes.begin());
      rewriteBlock(prefix, changes.first(count));
      changes = changes.subspan(count);
    }
    if (term.empty()) batch_.put(lists_, postings::keyOfTotals(), totals_.encode());
  }

  // Loads the block that a row belongs in, and removes it. Returns its last row key, or nothing if
  // it is the last block of the list, which also takes all later rows.
  std::string takeBlock(const std::string& prefix, std::string_view rowKey) {
    if (blocks_.start(KeySpan{std::string(rowKey), ""}.under(prefix))) {
      take(blocks_);
      const std::string lastKey(blocks_.key().substr(prefix.size()));
      return blocks_.step() ? lastKey : "";
    }
    if (!backwards_) backwards_.emplace(lists_, nullptr, Direction::Backward, /*fillsCache=*/false);
    backwards_->start(KeySpan().under(prefix)) ? take(*backwards_) : block_.load("");
    return "";
  }

  void take(const Cursor& cursor) {
    block_.load(cursor.value());
    batch_.remove(lists_, cursor.key());
  }

  // A block is split only when each part would be full, so that inserts leave no slivers.
  void rewriteBlock(const std::string& prefix, std::span<const Posting> changes) {
    merged_.clear();
    applyChanges(block_, changes, [&](const Posting& posting) { merged_.push_back(posting); });
    totals_.rows += merged_.size() - block_.size();
    totals_.words -= block_.words();
    for (std::size_t i = 0; i < merged_.size(); ++i) {
      totals_.words += merged_[i].length;
      builder_.add(merged_[i]);
      const std::size_t left = merged_.size() - i - 1;
      if (left == 0 || (builder_.isFull() && left >= builder_.size()))
        batch_.put(lists_, prefix + std::string(merged_[i].rowKey), builder_.finish());
    }
  }

  Store& store_;
  const KeySpace& lists_;
  Cursor blocks_;
  std::optional<Cursor> backwards_;
  Arena bytes_;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> values_;
  std::vector<Posting> changes_;

  PostingBlock block_;
  std::vector<Posting> merged_;
  PostingBlockBuilder builder_;
  PostingTotals totals_;  // These mean something only during the empty term, which comes first.
  WriteBatch batch_;
};

}  // namespace

void mergePostings(CatalogManager& catalogManager, const CatalogVersion& version,
                   const Table& table, const Index& index, MergeScope scope,
                   const Cancellation& cancellation) {
  Store& store = version.store(index.layout);
  KeySpan span =
      KeySpan().under(scope == MergeScope::AllLists ? postings::prefixOf(postings::Kind::Change)
                                                    : postings::keyOf(postings::Kind::Change, ""));
  while (true) {
    cancellation.check();
    const std::scoped_lock merging(store.mergeMutex());
    MergeStep step(store);
    if (!step.readChanges(span)) return;
    step.makeBlocks();
    const std::scoped_lock exclusive(version.state(table).latch);
    if (!catalogManager.current()->stores.contains(index.layout.store)) return;
    step.commit(catalogManager.storage());
  }
}

}  // namespace bennu
