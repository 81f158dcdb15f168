// Owners of the structures of Arrow's C interface.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <bennu/arrow.h>

namespace bennu {

// Releases an ArrowSchema, an ArrowArray or an ArrowArrayStream when it is destroyed.
template <typename Struct>
class ArrowHandle {
 public:
  ArrowHandle() = default;
  // Takes over `source`, and marks that as released.
  explicit ArrowHandle(Struct* source) : held_(*source) { source->release = nullptr; }
  ArrowHandle(ArrowHandle&& other) noexcept : ArrowHandle(&other.held_) {}
  ArrowHandle& operator=(ArrowHandle&& other) noexcept {
    std::swap(held_, other.held_);
    return *this;
  }
  ~ArrowHandle() {
    if (held_.release) held_.release(&held_);
  }

  explicit operator bool() const { return held_.release != nullptr; }
  [[nodiscard]] Struct* get() { return &held_; }
  const Struct& operator*() const { return held_; }
  const Struct* operator->() const { return &held_; }

  void moveTo(Struct* out) { *out = std::exchange(held_, {}); }

 private:
  Struct held_{};
};

using OwnedSchema = ArrowHandle<ArrowSchema>;
using OwnedArray = ArrowHandle<ArrowArray>;

// Reads a stream of record batches. A failure of its producer throws Io.
class ArrowInput {
 public:
  // Takes over `stream`. `name` is for error messages.
  ArrowInput(ArrowArrayStream* stream, std::string name);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ArrowSchema& schema() const { return *schema_; }
  // The result is empty at the end of the stream.
  [[nodiscard]] OwnedArray next();

 private:
  void check(int status);

  ArrowHandle<ArrowArrayStream> stream_;
  std::string name_;
  OwnedSchema schema_;
  bool hasEnded_ = false;
};

struct SchemaNode {
  std::string format;
  std::string name;
  std::string extension;  // The name of an extension type, if the field has one.
  bool isNullable = true;
  std::vector<SchemaNode> children;
};

[[nodiscard]] OwnedSchema makeArrowSchema(const SchemaNode& node);

// Returns the name of a field's extension type, or an empty string.
[[nodiscard]] std::string_view extensionOf(const ArrowSchema& field);

// A block of memory that grows without being filled with zeros.
class ArrowBuffer {
 public:
  ArrowBuffer() = default;
  ArrowBuffer(ArrowBuffer&& other) noexcept { *this = std::move(other); }
  ArrowBuffer& operator=(ArrowBuffer&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  ~ArrowBuffer();

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] char* data() const { return bytes_; }
  void reserve(std::size_t capacity);

  // Adds room for `count` values, and returns the first.
  template <typename T>
  T* extend(std::size_t count) {
    const std::size_t start = size_;
    if (start + count * sizeof(T) > capacity_)
      reserve(std::max(2 * capacity_, start + count * sizeof(T)));
    size_ += count * sizeof(T);
    return reinterpret_cast<T*>(bytes_ + start);
  }

 private:
  char* bytes_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// The first buffer, which has the validity bits, is left out if `nulls` is zero.
[[nodiscard]] OwnedArray makeArrowArray(std::size_t length, std::size_t nulls,
                                        std::vector<ArrowBuffer> buffers,
                                        std::vector<OwnedArray> children = {});

}  // namespace bennu
