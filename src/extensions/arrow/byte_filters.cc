#include "extensions/arrow/byte_filters.h"

#include <arrow/util/compression.h>
#include <iconv.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <utility>

namespace bennu::files {
namespace {

using Buffer = std::array<std::uint8_t, std::size_t{64} << 10>;

template <typename T>
T valueOf(arrow::Result<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().message());
  return std::move(result).ValueUnsafe();
}

const std::uint8_t* dataOf(std::string_view bytes) {
  return reinterpret_cast<const std::uint8_t*>(bytes.data());
}

void append(std::string& out, const Buffer& room, std::int64_t size) {
  out.append(reinterpret_cast<const char*>(room.data()), size);
}

std::unique_ptr<arrow::util::Codec> gzipCodec() {
  constexpr int usualLevel = 6;
  return valueOf(arrow::util::Codec::Create(arrow::Compression::GZIP, usualLevel));
}

class Compressor final : public ByteFilter {
 public:
  void add(std::string_view bytes, std::string& out) override {
    while (!bytes.empty()) {
      const auto step = valueOf(
          stream_->Compress(std::ssize(bytes), dataOf(bytes), std::ssize(buffer_), buffer_.data()));
      append(out, buffer_, step.bytes_written);
      bytes.remove_prefix(step.bytes_read);
    }
  }

  void finish(std::string& out) override {
    for (bool more = true; more;) {
      const auto step = valueOf(stream_->End(std::ssize(buffer_), buffer_.data()));
      append(out, buffer_, step.bytes_written);
      more = step.should_retry;
    }
  }

 private:
  std::shared_ptr<arrow::util::Compressor> stream_ = valueOf(gzipCodec()->MakeCompressor());
  Buffer buffer_{};
};

class Decompressor final : public ByteFilter {
 public:
  void add(std::string_view bytes, std::string& out) override {
    for (bool isFull = false; !bytes.empty() || (isFull && !stream_->IsFinished());) {
      // Concatenated gzip files are read as one stream.
      if (stream_->IsFinished()) stream_ = valueOf(gzipCodec()->MakeDecompressor());
      const auto step = valueOf(stream_->Decompress(std::ssize(bytes), dataOf(bytes),
                                                    std::ssize(buffer_), buffer_.data()));
      append(out, buffer_, step.bytes_written);
      bytes.remove_prefix(step.bytes_read);
      isFull = step.bytes_written == std::ssize(buffer_);
    }
  }

  void finish(std::string& /*out*/) override {
    if (!stream_->IsFinished()) throw std::runtime_error("its compressed data is cut short");
  }

 private:
  std::shared_ptr<arrow::util::Decompressor> stream_ = valueOf(gzipCodec()->MakeDecompressor());
  Buffer buffer_{};
};

class Transcoder final : public ByteFilter {
 public:
  Transcoder(iconv_t state, std::string fault) : state_(state), fault_(std::move(fault)) {}
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() override { iconv_close(state_); }

  void add(std::string_view bytes, std::string& out) override {
    unread_ += bytes;
    char* next = unread_.data();
    std::size_t left = unread_.size();
    int cause = E2BIG;
    while (cause == E2BIG) cause = convert(&next, &left, out);
    if (cause == EILSEQ) throw std::runtime_error(fault_);
    // Any remaining bytes are the start of a character that the next call will complete.
    unread_.erase(0, unread_.size() - left);
  }

  void finish(std::string& out) override {
    if (!unread_.empty() || convert(nullptr, nullptr, out) != 0) throw std::runtime_error(fault_);
  }

 private:
  // Calls iconv once and appends its output to `out`. Returns errno, or zero on success.
  int convert(char** next, std::size_t* left, std::string& out) {
    char* end = reinterpret_cast<char*>(buffer_.data());
    std::size_t free = buffer_.size();
    const int cause =
        iconv(state_, next, left, &end, &free) == static_cast<std::size_t>(-1) ? errno : 0;
    append(out, buffer_, static_cast<std::int64_t>(buffer_.size() - free));
    return cause;
  }

  iconv_t state_;
  std::string fault_;
  std::string unread_;
  Buffer buffer_{};
};

}  // namespace

std::unique_ptr<ByteFilter> makeCompressor() { return std::make_unique<Compressor>(); }

std::unique_ptr<ByteFilter> makeDecompressor() { return std::make_unique<Decompressor>(); }

std::unique_ptr<ByteFilter> makeTranscoder(const std::string& from, const std::string& to) {
  iconv_t state = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(state) == -1) return nullptr;
  return std::make_unique<Transcoder>(state, from == "UTF-8"
                                                 ? "it has a character that " + to + " lacks"
                                                 : "it has bytes that are not " + from);
}

}  // namespace bennu::files
