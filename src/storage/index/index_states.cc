#include "storage/index/index_states.h"

#include <algorithm>

namespace bennu {

BuildTarget startRebuild(SchemaChange& change, Table& table, const std::string& index) {
  Index& building = *table.findIndex(index);
  Index replaced = building;
  building.state = IndexState::Building;
  building.isStale = false;
  building.failure.clear();
  if (table.needsWriteTimes() && !building.hasPostings()) building.layout.addValue(writeTimeColumn);
  building.layout.store = change.newStore(table);
  const BuildTarget target{table.id, building.layout.store};
  replaced.isBeingReplaced = true;
  if (replaced.isComplete()) table.indexes.push_back(std::move(replaced));
  return target;
}

// The name is a copy, because the caller's may belong to an index that moves.
void finishBuild(Table& table, std::string index) {  // NOLINT(performance-unnecessary-value-param)
  std::erase_if(table.indexes,
                [&](const Index& each) { return each.isBeingReplaced && each.name == index; });
  table.findIndex(index)->state = IndexState::Active;
}

void disableIndex(SchemaChange& change, Table& table, const std::string& index,
                  std::string failure) {
  std::erase_if(table.indexes,
                [&](const Index& each) { return each.isBeingReplaced && each.name == index; });
  Index& disabled = *table.findIndex(index);
  disabled.state = IndexState::Disabled;
  disabled.failure = std::move(failure);
  disabled.layout.store = change.newStore(table);
}

void removeIndex(Table& table, const std::string& index) {
  std::erase_if(table.indexes, [&](const Index& each) { return each.name == index; });
  table.dropUnusedExpressionColumns();
}

namespace {

void undoBuildIn(SchemaChange& change, BuildTarget target, OnBuildFailure onFailure,
                 std::string_view reason) {
  const Table* current = change.catalog().findTable(target.table);
  const Index* failed = current ? current->findIndex(target.store) : nullptr;
  if (!failed) return;
  Table table = *current;
  const std::string name = failed->name;

  const auto replaced = std::ranges::find_if(
      table.indexes, [&](const Index& each) { return each.isBeingReplaced && each.name == name; });
  if (replaced != table.indexes.end()) {
    Index restored = std::move(*replaced);
    table.indexes.erase(replaced);
    restored.isBeingReplaced = false;
    restored.failure = reason;
    *table.findIndex(name) = std::move(restored);
  } else if (onFailure == OnBuildFailure::DisableIndex) {
    disableIndex(change, table, name, std::string(reason));
  } else {
    removeIndex(table, name);
  }
  change.put(std::move(table));
}

}  // namespace

void undoBuild(const BuildResources& resources, BuildTarget target, OnBuildFailure onFailure,
               std::string_view reason) {
  StandaloneChange(resources, [&](SchemaChange& change) {
    undoBuildIn(change, target, onFailure, reason);
  }).publish();
}

}  // namespace bennu
