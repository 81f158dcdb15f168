#include "storage/dml/statement_index_check.h"

#include <algorithm>

#include "base/common/bytes.h"
#include "storage/dml/unique_values.h"
#include "storage/table/index_router.h"

namespace bennu {
namespace {

bool canRefuse(const Table& table, const Index& index) {
  const auto isComputed = [&](const KeyPart& part) {
    return table.column(part.column).storedExpression.has_value();
  };
  return index.isComplete() &&
         (index.isUnique || index.condition || std::ranges::any_of(index.layout.key, isComputed));
}

std::string suspectPrefixOf(const Index& index) {
  std::string prefix;
  appendBigEndian(prefix, index.layout.store, sizeof(StoreId));
  return prefix;
}

}  // namespace

bool StatementIndexCheck::isNeededFor(const Table& table, std::string_view tenant) {
  return std::ranges::any_of(table.indexes, [&](const Index& index) {
    const bool isOfOtherTenant = table.options.isMultiTenant && !tenant.empty() && index.view &&
                                 !index.view->name.tenant.empty() &&
                                 index.view->name.tenant != tenant;
    return !isOfOtherTenant && canRefuse(table, index);
  });
}

void StatementIndexCheck::add(const RowChange& change) {
  for (const RowImage& image : {change.before, change.after})
    images_.push_back({bytes_.copy(image.key), bytes_.copy(image.value)});
}

// Derives the rows' entries, which throws if an expression fails.
std::vector<StatementIndexCheck::Taken> StatementIndexCheck::lockValues(
    const CatalogVersion& version, const Table& table) {
  std::vector<Taken> taken;
  std::vector<LockKey> locks;
  for (const Index* routed : version.indexRouter(table)->indexesFor(images_)) {
    const Index& index = *routed;
    if (!canRefuse(table, index)) continue;
    const auto valueOf = [&](const RowImage& entry) {
      return entry.key.empty() ? "" : uniquePartOf(index, entry.key);
    };
    IndexEntryMaker maker(table, index);
    std::vector<std::string> values;
    for (std::size_t first = 0; first < images_.size(); first += batchRows) {
      const std::span<const RowImage> entries = maker.makePairs(
          std::span(images_).subspan(first, std::min(batchRows, images_.size() - first)));
      for (std::size_t i = 0; index.isUnique && i < entries.size(); i += 2) {
        const std::string_view before = valueOf(entries[i]);
        const std::string_view after = valueOf(entries[i + 1]);
        if (before == after) continue;
        if (!after.empty()) values.emplace_back(after);
        for (const std::string_view value : {before, after}) {
          if (!value.empty()) locks.push_back(lock_keys::ofUniqueValue(index.layout.store, value));
        }
      }
    }
    if (!values.empty()) taken.push_back({&index, std::move(values)});
  }
  if (locksValues_)
    transaction_.locks().acquireAll(locks, LockMode::Exclusive, {"a unique value of", table.name});
  return taken;
}

// It reads the latest definition, because an index that has been dropped since the statement was
// bound is no longer maintained.
void StatementIndexCheck::checkGroup() {
  while (!images_.empty()) {
    const CatalogVersionPtr version = transaction_.catalog().latest();
    const Table* table = definitionIn(*version);
    if (!table || table->layout.store != table_.layout.store) break;
    std::vector<Taken> taken = lockValues(*version, *table);
    if (taken.empty()) break;
    const ReadPoint point = transaction_.latestPoint();
    if (definitionIn(*point.version) != table) continue;
    for (auto& [index, values] : taken) {
      std::ranges::sort(values);
      UniqueValues unique(transaction_, point, *table, *index);
      for (const std::string& value : values) {
        if (!unique.mayBeDuplicated(value)) continue;
        if (!suspects_) suspects_.emplace(transaction_.spillSpace());
        suspects_->put(suspectPrefixOf(*index) + value, "");
      }
    }
    break;
  }
  images_.clear();
  bytes_.clear();
}

void StatementIndexCheck::finish() {
  if (!suspects_) return;
  const PendingView suspects = suspects_->view();
  const ReadPoint point = transaction_.latestPoint();
  const Table* table = definitionIn(*point.version);
  if (!table) return;
  PendingCursor cursor(suspects, Direction::Forward);
  for (const Index& index : table->indexes) {
    const PendingRow* suspect = cursor.start(KeySpan().under(suspectPrefixOf(index)));
    if (!suspect) continue;
    UniqueValues unique(transaction_, point, *table, index);
    for (; suspect; suspect = cursor.step()) {
      const std::string_view value = suspect->key.substr(sizeof(StoreId));
      if (unique.mayBeDuplicated(value)) unique.requireUnique(value);
    }
  }
}

}  // namespace bennu
