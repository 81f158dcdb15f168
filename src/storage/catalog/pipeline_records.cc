#include "storage/catalog/pipeline_records.h"

#include "storage/catalog/record_keys.h"

namespace bennu {
namespace {

void appendIfAny(std::string& record, std::optional<std::string_view> bytes) {
  appendVarint(record, bytes ? bytes->size() + 1 : 0);
  record.append(bytes.value_or(""));
}

std::optional<std::string_view> takeIfAny(std::string_view& record) {
  const std::uint64_t size = takeVarint(record);
  return size == 0 ? std::nullopt : std::optional(takeBytes(record, size - 1));
}

template <typename Integer>
Integer takeBigEndian(std::string_view& key) {
  return static_cast<Integer>(
      loadBigEndian(takeBytes(key, sizeof(Integer)).data(), sizeof(Integer)));
}

}  // namespace

std::vector<ListedPipeline> listPipelines(const Catalog& catalog) {
  std::vector<ListedPipeline> pipelines;
  for (const auto& [name, table] : catalog.tables()) {
    for (const PipelineDefinition& pipeline : table->pipelines)
      pipelines.push_back({table, &pipeline});
  }
  return pipelines;
}

std::string PipelineProgress::keyOf(PipelineId pipeline) {
  return records::keyOf(records::pipelineProgress, pipeline);
}

PipelineProgress PipelineProgress::read(const KeySpace& metadata, PipelineId pipeline) {
  std::string stored;
  if (!metadata.get(keyOf(pipeline), nullptr, stored)) return {};
  std::string_view record = stored;
  PipelineProgress progress{.messages = takeVarint(record),
                            .badMessages = takeVarint(record),
                            .skipsTaken = takeVarint(record)};
  while (!record.empty()) {
    const auto partition = static_cast<std::int32_t>(takeVarint(record));
    progress.offsets[partition] = static_cast<std::int64_t>(takeVarint(record));
  }
  return progress;
}

std::string PipelineProgress::encode() const {
  std::string record;
  appendVarint(record, messages);
  appendVarint(record, badMessages);
  appendVarint(record, skipsTaken);
  for (const auto& [partition, offset] : offsets) {
    appendVarint<std::uint64_t>(record, partition);
    appendVarint<std::uint64_t>(record, offset);
  }
  return record;
}

KeySpan BadMessage::spanOf(PipelineId pipeline) {
  return KeySpan().under(records::keyOf(records::badMessage, pipeline));
}

std::string BadMessage::recordKey(PipelineId pipeline) const {
  std::string bytes = spanOf(pipeline).low;
  appendBigEndian(bytes, partition, sizeof partition);
  appendBigEndian(bytes, offset, sizeof offset);
  return bytes;
}

std::string BadMessage::encode() const {
  std::string record;
  appendVarint(record, zigzag(time));
  appendVarint<std::uint64_t>(record, errorCode);
  appendSized(record, cause);
  appendIfAny(record, key);
  appendIfAny(record, value);
  return record;
}

BadMessage BadMessage::decode(std::string_view recordKey, std::string_view record) {
  takeBytes(recordKey, 1 + sizeof(PipelineId));
  return {.partition = takeBigEndian<std::int32_t>(recordKey),
          .offset = takeBigEndian<std::int64_t>(recordKey),
          .time = unzigzag(takeVarint(record)),
          .errorCode = static_cast<int>(takeVarint(record)),
          .cause = takeSized(record),
          .key = takeIfAny(record),
          .value = takeIfAny(record)};
}

void removeBadMessages(Storage& storage, PipelineId pipeline) {
  constexpr std::size_t maxBatchBytes = std::size_t{1} << 20;
  WriteBatch batch;
  Cursor cursor(storage.metadata(), nullptr, Direction::Forward, /*fillsCache=*/false);
  for (bool more = cursor.start(BadMessage::spanOf(pipeline)); more;) {
    for (; more && batch.bytes() < maxBatchBytes; more = cursor.step())
      batch.remove(storage.metadata(), cursor.key());
    storage.write(batch, Durability::Process);
    batch.clear();
  }
}

// The progress goes last, because it is by that record that the others are found after a crash.
void removePipelineRecords(Storage& storage, PipelineId pipeline) {
  removeBadMessages(storage, pipeline);
  WriteBatch batch;
  batch.remove(storage.metadata(), PipelineProgress::keyOf(pipeline));
  storage.write(batch, Durability::Process);
}

std::vector<PipelineId> pipelinesWithRecords(const KeySpace& metadata) {
  std::vector<PipelineId> pipelines;
  records::forEach(metadata, {records::pipelineProgress},
                   [&](std::string_view key, std::string_view /*record*/) {
                     takeBytes(key, 1);
                     pipelines.push_back(takeBigEndian<PipelineId>(key));
                   });
  return pipelines;
}

}  // namespace bennu
