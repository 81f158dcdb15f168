// Where a commit's changes to stores go.
#pragma once

#include <string_view>

namespace bennu {

class Store;

class RowSink {
 public:
  virtual ~RowSink() = default;

  // An empty value deletes the row. One commit gives a key at most once.
  virtual void write(Store& store, std::string_view key, std::string_view value) = 0;
};

}  // namespace bennu
