#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/pipelines/message_decoder.h"
#include "execution/copy/copy_options.h"
#include "sql/logical/row_supplier.h"

namespace bennu {

// Decoded rows that a statement reads as the table MESSAGES, in order. Their text is converted as
// it is read, as COPY would convert it.
class MessageRows final : public RowSupplier {
 public:
  // The table has those of `fields` that are at `positions`. With `hasOrigin`, it also has columns
  // that say where each row came from.
  MessageRows(std::span<const Column> fields, std::vector<std::size_t> positions, bool hasOrigin,
              CopyOptions options);

  [[nodiscard]] static bool isOriginColumn(std::string_view name);

  [[nodiscard]] std::size_t size() const { return messages_.size(); }
  void clear();
  // A field that the row lacks is NULL. The row's text is not copied.
  void add(const DecodedRow& row);

  [[nodiscard]] std::unique_ptr<Load> open(std::vector<Column> wanted,
                                           const Cancellation& cancellation) const override;

 private:
  class Reading;
  class Converter;

  std::vector<std::size_t> positions_;
  CopyOptions options_;
  std::vector<std::vector<files::CsvField>> fields_;
  std::vector<const kafka::Message*> messages_;
};

}  // namespace bennu
