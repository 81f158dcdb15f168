// The interface that receives a commit's changes to stores.
#pragma once

#include <string_view>

namespace bennu {

class Store;

class RowSink {
 public:
  virtual ~RowSink() = default;

  // An empty value deletes the row. A commit writes each key at most once.
  virtual void write(Store& store, std::string_view key, std::string_view value) = 0;
  // Says that the entry just written to a unique index is that of a row which has already expired.
  // The entry is stored until its row is removed, but it does not hold its unique value.
  virtual void noteExpired(Store& /*index*/, std::string_view /*entryKey*/) {}
};

}  // namespace bennu
