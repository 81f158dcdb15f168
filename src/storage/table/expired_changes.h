// Lets a reader of a change stream find out that it has fallen behind the stream's TTL. Before
// expired changes are removed, the last of their positions is recorded, for the whole stream and
// for each tenant.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "storage/kv/storage.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// The references must outlive this object. Only its const functions are thread-safe.
class ExpiredChanges {
 public:
  ExpiredChanges(Storage& storage, const CatalogVersion& version, const Table& stream)
      : storage_(storage),
        stream_(stream),
        store_(version.store(stream.layout)),
        state_(version.state(stream)) {}

  // Notes a change that is about to be removed. record() must be called before the removal is
  // stored.
  void add(std::string_view key, std::string_view value);
  void record();

  // Throws HistoryGone if a change after `position` has expired by `now`. If a tenant is named, the
  // changes of other tenants do not count.
  void requireNoneAfter(std::int64_t position, const std::string& tenant, std::int64_t now) const;

 private:
  [[nodiscard]] std::int64_t positionOf(std::string_view key) const;
  [[nodiscard]] std::string tenantOf(std::string_view value) const;
  [[nodiscard]] std::int64_t lastRemoved(const std::string& tenant) const;

  Storage& storage_;
  const Table& stream_;
  Store& store_;
  TableState& state_;
  std::map<std::string, std::int64_t> added_;
};

}  // namespace bennu
