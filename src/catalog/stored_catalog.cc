#include "catalog/stored_catalog.h"

#include "catalog/table_record.h"
#include "common/bytes.h"
#include "storage/cursor.h"

namespace bennu {
namespace {

// A record's key is one of these, and then a big-endian id or a name.
constexpr char guidepostsRecord = 'g';
constexpr char nextIdRecord = 'n';
constexpr char schemaRecord = 's';
constexpr char tableRecord = 't';
constexpr char viewRecord = 'v';

std::string keyOf(char kind, std::uint32_t id) {
  std::string key(1, kind);
  appendBigEndian(key, id, sizeof id);
  return key;
}

template <typename Visit>
void forEachRecord(const Family& metadata, char kind, const Visit& visit) {
  Cursor cursor(metadata, nullptr, Direction::Forward);
  for (bool more = cursor.start(KeySpan().under({kind})); more; more = cursor.step()) {
    visit(cursor.key().substr(1), cursor.value());
  }
}

}  // namespace

StoredCatalog loadCatalog(const Family& metadata, FormulaBinder bindFormulas) {
  StoredCatalog stored;
  forEachRecord(metadata, nextIdRecord, [&](std::string_view, std::string_view value) {
    stored.nextId = takeVarint<std::uint32_t>(value);
  });
  forEachRecord(metadata, schemaRecord, [&](std::string_view name, std::string_view) {
    stored.catalog.addSchema(std::string(name));
  });
  forEachRecord(metadata, tableRecord, [&](std::string_view, std::string_view value) {
    Table table = decodeTable(value);
    bindFormulas(table);
    stored.catalog.put(std::make_shared<const Table>(std::move(table)));
  });
  forEachRecord(metadata, viewRecord, [&](std::string_view, std::string_view value) {
    stored.catalog.putView(std::make_shared<const Table>(decodeTable(value)));
  });
  return stored;
}

void saveCatalogChanges(const Catalog& before, const Catalog& after, std::uint32_t nextId,
                        const Family& metadata, WriteBatch& batch) {
  for (const auto& [name, table] : before.tables()) {
    if (table->system || after.findTable(table->id)) continue;
    batch.remove(metadata, keyOf(tableRecord, table->id));
  }
  for (const auto& [name, table] : after.tables()) {
    if (table->system || before.findTable(table->id) == table.get()) continue;
    batch.put(metadata, keyOf(tableRecord, table->id), encodeTable(*table));
  }
  for (const auto& [name, view] : before.views()) {
    if (after.findView(name) != view) batch.remove(metadata, keyOf(viewRecord, view->id));
  }
  for (const auto& [name, view] : after.views()) {
    if (before.findView(name) != view)
      batch.put(metadata, keyOf(viewRecord, view->id), encodeTable(*view));
  }
  for (const std::string& schema : before.schemas()) {
    if (!after.schemas().contains(schema)) batch.remove(metadata, schemaRecord + schema);
  }
  for (const std::string& schema : after.schemas()) {
    if (!before.schemas().contains(schema)) batch.put(metadata, schemaRecord + schema, "");
  }
  std::string encodedId;
  appendVarint(encodedId, nextId);
  batch.put(metadata, {&nextIdRecord, 1}, encodedId);
}

std::string guidepostsKey(StoreId store) { return keyOf(guidepostsRecord, store); }

}  // namespace bennu
