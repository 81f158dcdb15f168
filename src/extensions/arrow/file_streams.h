// Presents the engine's sources and sinks of bytes as Arrow's files.
#pragma once

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <parquet/exception.h>

#include <format>
#include <utility>

#include "extensions/arrow/checksums.h"
#include "storage/parquet/file_library.h"

namespace bennu::files {

// Adapts a ByteSource to Arrow's file interface, for reading one column chunk. If a checksum is
// given, each read is verified against it, so the chunk must be read in one piece.
class ChunkSource final : public arrow::io::RandomAccessFile {
 public:
  ChunkSource(const ByteSource& file, std::string_view checksum)
      : file_(file), checksum_(checksum) {}

  // By default, these two seek and then read.
  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count,
                                     void* out) override {
    return ReadAt(position, count, /*mayBeShort=*/true, out);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t position,
                                                       std::int64_t count) override {
    return ReadAt(position, count, /*mayBeShort=*/true);
  }

  arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, bool mayBeShort,
                                     void* out) override {
    const auto size = static_cast<std::int64_t>(file_.size());
    if (position < 0 || position > size || (!mayBeShort && count > size - position))
      return arrow::Status::IOError("a column lies past the end of the file");
    const std::span bytes(static_cast<char*>(out), std::min(count, size - position));
    file_.read(position, bytes);
    if (!checksum_.empty() &&
        std::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size())) != checksum_)
      throw parquet::ParquetException("a column fails its checksum");
    return std::ssize(bytes);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> ReadAt(std::int64_t position, std::int64_t count,
                                                       bool mayBeShort) override {
    if (std::cmp_greater(count, file_.size()))
      return arrow::Status::IOError("a column is larger than the file");
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(count));
    ARROW_ASSIGN_OR_RAISE(const std::int64_t size,
                          ReadAt(position, count, mayBeShort, buffer->mutable_data()));
    return arrow::SliceBuffer(buffer, 0, size);
  }

  arrow::Result<std::int64_t> GetSize() override { return static_cast<std::int64_t>(file_.size()); }
  arrow::Status Close() override { return {}; }
  [[nodiscard]] bool closed() const override { return false; }

  // Parquet's reader uses only ReadAt(), so the sequential calls are not implemented.
  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return unpositioned(); }
  arrow::Status Seek(std::int64_t /*position*/) override { return unpositioned(); }
  arrow::Result<std::int64_t> Read(std::int64_t /*count*/, void* /*out*/) override {
    return unpositioned();
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t /*count*/) override {
    return unpositioned();
  }

 private:
  static arrow::Status unpositioned() {
    return arrow::Status::NotImplemented("a read with no position");
  }

  const ByteSource& file_;
  std::string_view checksum_;
};

// Forwards the bytes that Arrow writes to a ByteSink, and hashes them.
class HashingStream final : public arrow::io::OutputStream {
 public:
  explicit HashingStream(ByteSink& sink) : sink_(&sink) { XXH3_64bits_reset(&state_); }

  using OutputStream::Write;
  arrow::Status Write(const void* data, std::int64_t size) override {
    if (sink_) sink_->append({static_cast<const char*>(data), static_cast<std::size_t>(size)});
    XXH3_64bits_update(&state_, data, size);
    position_ += size;
    return {};
  }

  [[nodiscard]] arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return {}; }
  [[nodiscard]] bool closed() const override { return false; }

  // Returns the hash of the bytes that have been written since the last call.
  std::uint64_t takeHash() {
    const std::uint64_t hash = XXH3_64bits_digest(&state_);
    XXH3_64bits_reset(&state_);
    return hash;
  }

  // Discards all the bytes that are written after this call.
  void detach() { sink_ = nullptr; }

 private:
  XXH3_state_t state_{};
  ByteSink* sink_;
  std::int64_t position_ = 0;
};

}  // namespace bennu::files
