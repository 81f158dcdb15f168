#pragma once

// The keys of the metadata family. docs/internals/storage-format.md describes the records.

#include <cstdint>
#include <string>

#include "base/common/bytes.h"
#include "base/schema/names.h"
#include "storage/kv/cursor.h"

namespace bennu::records {

// A key starts with one of these.
inline constexpr char dependent = 'd';   // [a source's id][the name of a view that reads it]
inline constexpr char function = 'f';    // [name]
inline constexpr char guideposts = 'g';  // [store]
inline constexpr char nextId = 'n';
inline constexpr char earlierDefinition = 'p';  // [tenant][when it was superseded][id]
inline constexpr char sequence = 'q';           // [owned name]
inline constexpr char schema = 's';             // [name]
inline constexpr char table = 't';              // [id]
inline constexpr char view = 'v';               // [owned name]
inline constexpr char deletedUntil = 'w';       // [a table's id]
inline constexpr char lastPosition = 'x';       // [a stream's id]
inline constexpr char ownFile = 'z';            // [a FileLocation]

[[nodiscard]] inline std::string keyOf(char kind, std::uint32_t id) {
  std::string key(1, kind);
  appendBigEndian(key, id, sizeof id);
  return key;
}

// What the keys of all that one tenant owns start with.
[[nodiscard]] inline std::string prefixOf(char kind, std::string_view tenant) {
  std::string key(1, kind);
  appendSized(key, tenant);
  return key;
}

[[nodiscard]] inline std::string keyOf(char kind, const OwnedName& name) {
  std::string key = prefixOf(kind, name.tenant);
  appendSized(key, name.name.schema);
  return key + name.name.name;
}

[[nodiscard]] inline OwnedName nameIn(std::string_view key) {
  takeBytes(key, 1);
  const std::string tenant(takeSized(key));
  const std::string schemaName(takeSized(key));
  return {tenant, {schemaName, std::string(key)}};
}

// Calls visit(key, value) for each record whose key is `prefix` and then at least `from`.
template <typename Visit>
void forEach(const ColumnFamily& metadata, const std::string& prefix, const Visit& visit,
             const std::string& from = "") {
  Cursor cursor(metadata, nullptr, Direction::Forward);
  for (bool more = cursor.start(KeySpan{from, ""}.under(prefix)); more; more = cursor.step())
    visit(cursor.key(), cursor.value());
}

}  // namespace bennu::records
