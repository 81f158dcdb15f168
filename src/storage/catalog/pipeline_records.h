// The records that a pipeline commits together with its rows.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/catalog/catalog.h"
#include "storage/kv/storage.h"

namespace bennu {

// A pipeline, with the table or the stream that it belongs to.
struct ListedPipeline {
  TablePtr table;
  const PipelineDefinition* definition = nullptr;
};

[[nodiscard]] std::vector<ListedPipeline> listPipelines(const Catalog& catalog);

struct PipelineProgress {
  // For each partition, the offset of the next message. For a change stream, the one entry is the
  // position of the last change that has been delivered.
  std::map<std::int32_t, std::int64_t> offsets;
  std::uint64_t messages = 0;
  std::uint64_t badMessages = 0;
  std::uint64_t skipsTaken = 0;  // The value of `skipsAllowed` that has been acted on.

  [[nodiscard]] static std::string keyOf(PipelineId pipeline);
  [[nodiscard]] static PipelineProgress read(const KeySpace& metadata, PipelineId pipeline);
  [[nodiscard]] std::string encode() const;
};

// A message that could not be stored. A decoded one points into its record.
struct BadMessage {
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  std::int64_t time = 0;
  int errorCode = 0;
  std::string_view cause;
  std::optional<std::string_view> key;
  std::optional<std::string_view> value;

  [[nodiscard]] static KeySpan spanOf(PipelineId pipeline);
  [[nodiscard]] std::string recordKey(PipelineId pipeline) const;
  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static BadMessage decode(std::string_view recordKey, std::string_view record);
};

void removeBadMessages(Storage& storage, PipelineId pipeline);
// Removes all the records of a pipeline that no longer exists.
void removePipelineRecords(Storage& storage, PipelineId pipeline);
// Returns the pipelines that have records.
[[nodiscard]] std::vector<PipelineId> pipelinesWithRecords(const KeySpace& metadata);

}  // namespace bennu
