#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/arrow/arrow_handles.h"
#include "base/types/vector.h"

namespace bennu {

// Gathers batches into Arrow's record batches.
//
// Arrow needs a scale for every DECIMAL, and a unit for every TIMESTAMP, where SQL may leave them
// open. The first record batch settles those, and a later value that does not fit is an error.
class ArrowEncoder {
 public:
  struct Field {
    std::string name;
    DataType type;
    bool isNullable = true;
  };

  explicit ArrowEncoder(const std::vector<Field>& fields);
  ArrowEncoder(ArrowEncoder&& other) noexcept;
  ~ArrowEncoder();

  void add(const Batch& batch);
  [[nodiscard]] std::size_t rows() const { return rows_; }
  // Returns whether the rows make a record batch of a good size.
  [[nodiscard]] bool isFull() const;
  // Returns the rows that have been added since the last call.
  [[nodiscard]] OwnedArray take();
  // The schema is final once take() has been called.
  [[nodiscard]] OwnedSchema schema() const;

 private:
  class ColumnEncoder;

  std::vector<ColumnEncoder> columns_;
  std::size_t rows_ = 0;
};

}  // namespace bennu
