#include "storage/kv/watermark.h"

#include <utility>

#include "base/common/bytes.h"

namespace bennu {

Watermark::Watermark(Storage& storage, std::string key, std::int64_t stride, Durability durability)
    : storage_(storage), key_(std::move(key)), stride_(stride), durability_(durability) {
  std::string record;
  if (key_.empty() || !storage.metadata().get(key_, nullptr, record)) return;
  std::string_view bytes = record;
  value_ = stored_ = takeLittleEndian<std::int64_t>(bytes);
}

void Watermark::raiseTo(std::int64_t value) {
  if (value <= value_) return;
  const std::scoped_lock lock(mutex_);
  if (value > stored_) store(value + stride_, durability_);
  if (value > value_) value_ = value;
}

std::int64_t Watermark::advance() {
  const std::scoped_lock lock(mutex_);
  if (value_ >= stored_) store(value_ + stride_, durability_);
  return ++value_;
}

void Watermark::storeExactValue() noexcept {
  try {
    const std::scoped_lock lock(mutex_);
    if (stored_ != value_) store(value_, Durability::Process);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // If the write fails, the stored value stays ahead, as it does after a crash.
  }
}

void Watermark::store(std::int64_t value, Durability durability) {
  std::string record;
  appendLittleEndian(record, value);
  WriteBatch batch;
  batch.put(storage_.metadata(), key_, record);
  if (!key_.empty()) storage_.write(batch, durability);
  stored_ = value;
}

}  // namespace bennu
