#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/common/worker_pool.h"
#include "base/schema/column.h"
#include "base/schema/pipeline_definition.h"
#include "engine/pipelines/kafka_library.h"
#include "storage/parquet/file_library.h"

namespace bennu {

// A row that a message asks to write or to delete, with its values still as text.
struct DecodedRow {
  const kafka::Message* message = nullptr;
  bool isDeletion = false;
  // There is one entry for each of the decoder's fields, which is absent if the message lacks the
  // field. NULL is an empty field with no quotes.
  std::vector<std::optional<files::CsvField>> fields;
};

// Splits the messages of one format into rows and fields.
class MessageDecoder {
 public:
  using Visitor = absl::FunctionRef<void(const DecodedRow&)>;

  virtual ~MessageDecoder() = default;

  // Visits the rows in order. Their text is valid until the next call, and while the messages are.
  // A message with no value has no row. Throws for a message that is malformed.
  virtual void decode(std::span<const kafka::Message> messages, Visitor visit) = 0;
};

// `fields` and `pool` must outlive each decoder.
[[nodiscard]] std::unique_ptr<MessageDecoder> makeCsvDecoder(std::span<const Column> fields,
                                                             char delimiter);
[[nodiscard]] std::unique_ptr<MessageDecoder> makeJsonDecoder(std::span<const Column> fields,
                                                              bool hasDatePattern,
                                                              WorkerPool& pool);
[[nodiscard]] std::unique_ptr<MessageDecoder> makeDebeziumDecoder(std::span<const Column> fields,
                                                                  WorkerPool& pool);

}  // namespace bennu
