#pragma once

#include <absl/container/flat_hash_map.h>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "engine/pipelines/message_rows.h"
#include "engine/pipelines/repeated_statement.h"
#include "execution/copy/field_reader.h"

namespace bennu {

// Turns messages into writes to a pipeline's table, in the session's transaction. It uses ordinary
// statements, so a message has the effect of an UPSERT or a DELETE.
//
// A message writes only the columns that it has. Messages that have the same columns share a
// statement, as far as that keeps the writes to each key in order.
class MessageWriter {
 public:
  // The session must outlive the writer, and have the pipeline's dialect. Throws if the pipeline
  // does not fit the catalog.
  MessageWriter(Session& session, const Catalog& catalog, TablePtr table,
                const PipelineDefinition& pipeline);

  // The caller must be inside TransactionBlock::write(). Throws if any of the messages is bad.
  void write(std::span<const kafka::Message> messages, const Cancellation& cancellation);

 private:
  struct Upsert {
    std::shared_ptr<MessageRows> rows;
    RepeatedStatement statement;
  };

  [[nodiscard]] std::unique_ptr<Upsert> makeUpsert(const std::vector<std::size_t>& positions,
                                                   const std::string& query) const;
  [[nodiscard]] Upsert& upsertFor(const DecodedRow& row, const Cancellation& cancellation);
  void add(const DecodedRow& row, const Cancellation& cancellation);
  // Returns whether the row may wait in `upsert` while other rows wait in other statements.
  [[nodiscard]] bool claimKey(const DecodedRow& row, const Upsert& upsert);
  void flush(const Cancellation& cancellation);
  void deleteRow(const DecodedRow& row, const Cancellation& cancellation);
  // Returns NULL if the row lacks the column.
  [[nodiscard]] Value valueOf(const DecodedRow& row, ColumnId column);

  Session& session_;
  TablePtr table_;
  std::vector<Column> columns_;  // The columns that may be written.
  std::vector<Column> fields_;
  CopyOptions options_;
  bool overridesIdentity_;  // A replica must have the identities of its source.
  std::unique_ptr<MessageDecoder> decoder_;

  std::unique_ptr<Upsert> reshaping_;  // This takes every row, if the pipeline has a query.
  std::map<std::vector<std::size_t>, std::unique_ptr<Upsert>> upserts_;
  std::optional<RepeatedStatement> deletion_;
  std::map<ColumnId, FieldReader> readers_;
  Upsert* last_ = nullptr;  // The statement for lastPositions_.
  std::vector<std::size_t> lastPositions_;
  std::vector<std::size_t> positions_;

  std::vector<Upsert*> waiting_;  // The statements that hold rows.
  // Keys are tracked only once two messages of a batch have had different columns. From then on,
  // this has the key of each waiting row.
  bool tracksKeys_ = false;
  absl::flat_hash_map<std::string, const Upsert*> waitingKeys_;
};

}  // namespace bennu
