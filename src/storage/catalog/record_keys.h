#pragma once

// The keys of the records in the metadata key space. docs/internals/storage-format.md describes
// the records.

#include <cstdint>
#include <string>

#include "base/common/bytes.h"
#include "base/schema/names.h"
#include "storage/kv/cursor.h"

namespace bennu::records {

// The first byte of a key identifies the kind of record. The brackets show the rest of the key.
inline constexpr char details = 'a';  // [key of a schema or a sequence]
inline constexpr char clock = 'c';
inline constexpr char dependent = 'd';        // [source id][key of a view that reads the source]
inline constexpr char expiredPosition = 'e';  // [stream id][tenant]
inline constexpr char function = 'f';         // [name]
inline constexpr char guideposts = 'g';       // [store id]
inline constexpr char nextId = 'n';
inline constexpr char pipelineProgress = 'o';   // [pipeline id]
inline constexpr char earlierDefinition = 'p';  // [tenant][time when superseded][id]
inline constexpr char sequence = 'q';           // [owned name]
inline constexpr char badMessage = 'r';         // [pipeline id][partition][offset]
inline constexpr char schema = 's';             // [name]
inline constexpr char table = 't';              // [id]
inline constexpr char view = 'v';               // [owned name]
inline constexpr char deletedUntil = 'w';       // [table id]
inline constexpr char lastPosition = 'x';       // [stream id]
inline constexpr char droppedPosition = 'y';
inline constexpr char fileOwnership = 'z';  // [FileLocation]

[[nodiscard]] inline std::string keyOf(char kind, std::uint32_t id) {
  std::string key(1, kind);
  appendBigEndian(key, id, sizeof id);
  return key;
}

// Returns the prefix that is shared by the keys of all of a tenant's records of one kind.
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

// Decodes the name from a key that keyOf() has built from an OwnedName.
[[nodiscard]] inline OwnedName nameIn(std::string_view key) {
  takeBytes(key, 1);
  const std::string tenant(takeSized(key));
  const std::string schemaName(takeSized(key));
  return {tenant, {schemaName, std::string(key)}};
}

// Calls visit(key, value) for each record whose key starts with `prefix`, and whose remaining bytes
// sort at or after `from`.
template <typename Visit>
void forEach(const KeySpace& metadata, const std::string& prefix, const Visit& visit,
             const std::string& from = "") {
  Cursor cursor(metadata, nullptr, Direction::Forward);
  for (bool more = cursor.start(KeySpan{from, ""}.under(prefix)); more; more = cursor.step())
    visit(cursor.key(), cursor.value());
}

}  // namespace bennu::records
