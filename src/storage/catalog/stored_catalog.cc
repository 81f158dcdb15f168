#include "storage/catalog/stored_catalog.h"

#include <algorithm>

#include "storage/catalog/record_keys.h"
#include "storage/catalog/table_record.h"

namespace bennu {
namespace {

std::string encodedTime(std::int64_t time) {
  std::string bytes;
  appendBigEndian(bytes, time, sizeof time);
  return bytes;
}

Table withoutIndexes(Table table) {
  table.indexes.clear();
  table.foreignKeys.clear();
  table.dropUnusedExpressionColumns();
  return table;
}

// Adds to a batch the changes to the records of tables and views.
class ChangeWriter {
 public:
  ChangeWriter(const KeySpace& metadata, std::int64_t time, WriteBatch& batch)
      : metadata_(metadata), time_(time), batch_(batch) {}

  // `before` is null for a new object, and `after` is null for a dropped object.
  void change(const Table* before, const Table* after) {
    if (before == after) return;
    if (before) {
      keepEarlierDefinition(*before, after ? after->definedAt : time_);
      for (const std::string& key : keysOf(*before)) batch_.remove(metadata_, key);
    }
    if (!after) {
      for (const char kind : {records::deletedUntil, records::lastPosition}) {
        if (before && before->hasStore())
          batch_.remove(metadata_, records::keyOf(kind, before->id));
      }
      if (before && before->is<StreamDefinition>())
        records::forEach(
            metadata_, records::keyOf(records::expiredPosition, before->id),
            [&](std::string_view key, std::string_view) { batch_.remove(metadata_, key); });
      return;
    }
    const std::vector<std::string> keys = keysOf(*after);
    for (const std::string& key : keys)
      batch_.put(metadata_, key, key == keys.front() ? encodeTable(*after) : "");
  }

 private:
  // Returns the key of the object's own record. For a view, it is followed by the keys of the
  // dependency records, which lead from each source to the view.
  static std::vector<std::string> keysOf(const Table& table) {
    if (!table.is<ViewDefinition>()) return {records::keyOf(records::table, table.id)};
    std::vector<std::string> keys{records::keyOf(records::view, table.ownedName())};
    for (const TableId source : table.as<ViewDefinition>().sources)
      keys.push_back(records::keyOf(records::dependent, source) + keys.front());
    return keys;
  }

  void keepEarlierDefinition(const Table& table, std::int64_t until) {
    if (until <= table.definedAt) return;
    std::string key =
        records::prefixOf(records::earlierDefinition, table.tenant) + encodedTime(until);
    appendBigEndian(key, table.id, sizeof table.id);
    batch_.put(metadata_, key, encodeTable(withoutIndexes(table)));
  }

  const KeySpace& metadata_;
  std::int64_t time_;
  WriteBatch& batch_;
};

// Adapts the earlier definition `past` so that it reads from the table's present stores. `present`
// is null if the table has been dropped.
Table readableAsOf(Table past, const Table* present) {
  past = withoutIndexes(std::move(past));
  past.options.isColumnar = false;
  past.purgedUntil = present ? present->purgedUntil : INT64_MAX;
  if (!present) return past;
  past.layout.store = present->layout.store;
  past.layout.ranges = present->layout.ranges;
  past.history = present->history;

  if (present->hasDynamicColumns()) past.layout.addValue(dynamicValuesColumn);
  return past;
}

void bindAll(Catalog& catalog, StoredExpressionBinder bindExpressions) {
  for (const auto& [name, table] : catalog.tables()) {
    if (table->is<SystemTable>()) continue;
    Table bound = *table;
    bindExpressions(catalog, bound);
    catalog.put(std::make_shared<const Table>(std::move(bound)));
  }
}

}  // namespace

StoredCatalog loadCatalog(const KeySpace& metadata, StoredExpressionBinder bindExpressions) {
  StoredCatalog stored{Catalog(metadata)};
  records::forEach(metadata, {records::nextId}, [&](std::string_view, std::string_view value) {
    stored.nextId = takeVarint<std::uint32_t>(value);
  });
  records::forEach(metadata, {records::schema}, [&](std::string_view key, std::string_view) {
    stored.catalog.setSchema(std::string(key.substr(1)), /*exists=*/true);
  });
  records::forEach(metadata, {records::details}, [&](std::string_view key, std::string_view value) {
    stored.catalog.setDetails(std::string(key.substr(1)), decodeDetails(value));
  });
  records::forEach(metadata, {records::function}, [&](std::string_view, std::string_view value) {
    const auto function = std::make_shared<const NativeFunction>(decodeFunction(value));
    stored.catalog.setFunction(function->name, function);
  });
  records::forEach(metadata, {records::table}, [&](std::string_view, std::string_view value) {
    stored.catalog.put(std::make_shared<const Table>(decodeTable(value)));
  });
  bindAll(stored.catalog, bindExpressions);
  return stored;
}

void saveCatalogChanges(const Catalog& before, const Catalog& after, const ChangedObjects& changed,
                        std::int64_t time, const KeySpace& metadata, WriteBatch& batch) {
  ChangeWriter writer(metadata, time, batch);
  for (const auto& [id, unused] : changed.tables)
    writer.change(before.findTable(id), after.findTable(id));
  for (const auto& [name, view] : after.changedViews())
    writer.change(before.findView(name).get(), view.get());
  for (const auto& [name, unused] : changed.schemas) {
    const std::string key = records::schema + name;
    after.schemas().contains(name) ? batch.put(metadata, key, "") : batch.remove(metadata, key);
  }
  for (const auto& [object, unused] : changed.details) {
    const std::string record = encodeDetails(after.detailsOf(object));
    const std::string key = records::details + object;
    record == encodeDetails({}) ? batch.remove(metadata, key) : batch.put(metadata, key, record);
  }
  for (const auto& [name, unused] : changed.functions) {
    const std::string key = records::function + name;
    const auto found = after.functions().find(name);
    found != after.functions().end() ? batch.put(metadata, key, encodeFunction(*found->second))
                                     : batch.remove(metadata, key);
  }
}

Catalog catalogAsOf(const Catalog& now, std::int64_t time, const std::string& tenant,
                    const KeySpace& metadata, StoredExpressionBinder bindExpressions) {
  Catalog past = now;
  past.hideViewsFrom(time);
  for (const auto& [name, table] : now.tables()) {
    if (!table->is<SystemTable>()) past.remove(table->id);
  }
  const auto add = [&](const Table& form) {
    if (form.definedAt >= time) return;
    if (form.is<ViewDefinition>()) return past.putView(std::make_shared<const Table>(form));
    past.put(std::make_shared<const Table>(readableAsOf(form, now.findTable(form.id))));
  };
  for (const std::string& owner : std::set<std::string>{"", tenant}) {
    records::forEach(
        metadata, records::prefixOf(records::earlierDefinition, owner),
        [&](std::string_view, std::string_view value) { add(decodeTable(value)); },
        encodedTime(time));
  }
  for (const auto& [name, table] : now.tables()) {
    if (!table->is<SystemTable>()) add(*table);
  }
  bindAll(past, bindExpressions);
  return past;
}

void forgetDroppedTables(const Catalog& now, std::int64_t time, const KeySpace& metadata,
                         WriteBatch& batch) {
  const auto isDropped = [&](TableId id) { return now.findTable(id) == nullptr; };
  const std::string end = encodedTime(time);
  records::forEach(
      metadata, {records::earlierDefinition}, [&](std::string_view key, std::string_view value) {
        if (key.substr(key.size() - sizeof(TableId) - end.size()) >= end) return;
        const Table past = decodeTable(value);
        // A view that shares rows has their table as its first source.
        const auto* view = std::get_if<ViewDefinition>(&past.kind);
        if (view ? !view->sources.empty() && view->sharesRows && isDropped(view->sources.front())
                 : isDropped(past.id))
          batch.remove(metadata, key);
      });
}

}  // namespace bennu
