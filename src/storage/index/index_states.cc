#include "storage/index/index_states.h"

#include <algorithm>

namespace bennu {

BuildTarget startRebuild(SchemaChange& change, Table& table, const std::string& index) {
  Index& building = *table.findIndex(index);
  Index outgoing = building;
  building.state = IndexState::Building;
  building.failure.clear();
  if (table.needsWriteTimes()) building.layout.addValue(writeTimeColumn);
  building.layout.store = change.newStore(table);
  const BuildTarget target{table.id, building.layout.store};
  outgoing.isOutgoing = true;
  if (outgoing.isComplete()) table.indexes.push_back(std::move(outgoing));
  return target;
}

void disableIndex(SchemaChange& change, Table& table, const std::string& index,
                  std::string failure) {
  std::erase_if(table.indexes,
                [&](const Index& each) { return each.isOutgoing && each.name == index; });
  Index& disabled = *table.findIndex(index);
  disabled.state = IndexState::Disabled;
  disabled.failure = std::move(failure);
  disabled.layout.store = change.newStore(table);
}

void removeIndex(Table& table, const std::string& index) {
  std::erase_if(table.indexes, [&](const Index& each) { return each.name == index; });
  table.dropUnusedFormulas();
}

void undoBuild(TableDirectory& directory, BuildTarget target, Leftover leftover,
               std::string_view reason) {
  SchemaChange change(directory);
  const Table* current = change.catalog().findTable(target.table);
  const Index* failed = current ? current->findIndex(target.store) : nullptr;
  if (!failed) return;
  Table table = *current;
  const std::string name = failed->name;

  const auto outgoing = std::ranges::find_if(
      table.indexes, [&](const Index& each) { return each.isOutgoing && each.name == name; });
  if (outgoing != table.indexes.end()) {
    Index restored = std::move(*outgoing);
    table.indexes.erase(outgoing);
    restored.isOutgoing = false;
    restored.failure = reason;
    *table.findIndex(name) = std::move(restored);
  } else if (leftover == Leftover::DisabledIndex) {
    disableIndex(change, table, name, std::string(reason));
  } else {
    removeIndex(table, name);
  }
  change.stopCommits(table);
  change.put(std::move(table));
  change.publish();
}

}  // namespace bennu
