#include "base/arrow/arrow_handles.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <system_error>

#include "base/common/error.h"

namespace bennu {
namespace {

constexpr std::string_view extensionKey = "ARROW:extension:name";

// The memory behind an exported structure. A consumer may move a child out, so each has its own.
template <typename Struct, typename Content>
struct Exported {
  Exported(Content parts, std::vector<ArrowHandle<Struct>> nested)
      : content(std::move(parts)), children(std::move(nested)) {
    for (ArrowHandle<Struct>& child : children) pointers.push_back(child.get());
  }

  static void release(Struct* exported) {
    delete static_cast<Exported*>(exported->private_data);
    exported->release = nullptr;
  }

  Content content;
  std::vector<ArrowHandle<Struct>> children;
  std::vector<Struct*> pointers;
};

struct SchemaTexts {
  std::string format;
  std::string name;
  std::string metadata;
};

struct ArrayBuffers {
  std::vector<ArrowBuffer> owned;
  std::vector<const void*> pointers;
};

std::string metadataFor(std::string_view extension) {
  std::string metadata;
  const auto addCount = [&](std::size_t count) {
    const auto narrow = static_cast<std::int32_t>(count);
    metadata.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
  };
  addCount(2);
  for (const std::string_view text :
       {extensionKey, extension, std::string_view("ARROW:extension:metadata"),
        std::string_view()}) {
    addCount(text.size());
    metadata += text;
  }
  return metadata;
}

}  // namespace

ArrowInput::ArrowInput(ArrowArrayStream* stream, std::string name) : name_(std::move(name)) {
  if (!stream || !stream->release)
    fail(ErrorCode::IllegalData, "Cannot read {}: it has been released.", name_);
  stream_ = ArrowHandle(stream);
  check(stream_->get_schema(stream_.get(), schema_.get()));
  if (std::string_view(schema_->format) != "+s" || schema_->n_children == 0)
    fail(ErrorCode::IllegalData, "Cannot read {}: it is not a table with at least one column.",
         name_);
}

OwnedArray ArrowInput::next() {
  OwnedArray array;
  if (!hasEnded_) check(stream_->get_next(stream_.get(), array.get()));
  hasEnded_ = !array;
  if (array && array->n_children != schema_->n_children)
    fail(ErrorCode::IllegalData, "A batch of {} has other columns than its schema.", name_);
  return array;
}

void ArrowInput::check(int status) {
  if (status == 0) return;
  const char* reason = stream_->get_last_error(stream_.get());
  fail(ErrorCode::Io, "Cannot read {}: {}", name_,
       reason ? reason : std::generic_category().message(status));
}

OwnedSchema makeArrowSchema(const SchemaNode& node) {
  std::vector<OwnedSchema> children;
  for (const SchemaNode& child : node.children) children.push_back(makeArrowSchema(child));
  using Memory = Exported<ArrowSchema, SchemaTexts>;
  auto* memory =
      new Memory({node.format, node.name, metadataFor(node.extension)}, std::move(children));
  ArrowSchema schema{.format = memory->content.format.c_str(),
                     .name = memory->content.name.c_str(),
                     .metadata = node.extension.empty() ? nullptr : memory->content.metadata.data(),
                     .flags = node.isNullable ? ARROW_FLAG_NULLABLE : 0,
                     .n_children = std::ssize(memory->pointers),
                     .children = memory->pointers.data(),
                     .release = Memory::release,
                     .private_data = memory};
  return OwnedSchema(&schema);
}

std::string_view extensionOf(const ArrowSchema& field) {
  const char* at = field.metadata;
  const auto takeCount = [&] {
    std::int32_t count = 0;
    std::memcpy(&count, std::exchange(at, at + sizeof count), sizeof count);
    return static_cast<std::size_t>(count);
  };
  const auto takeText = [&] {
    const std::size_t size = takeCount();
    return std::string_view(std::exchange(at, at + size), size);
  };
  for (std::size_t pairs = at ? takeCount() : 0; pairs > 0; --pairs) {
    const std::string_view key = takeText();
    const std::string_view value = takeText();
    if (key == extensionKey) return value;
  }
  return {};
}

// NOLINTBEGIN(*-no-malloc): realloc() can grow a large block without copying it.
ArrowBuffer::~ArrowBuffer() { std::free(bytes_); }

void ArrowBuffer::reserve(std::size_t capacity) {
  if (capacity <= capacity_) return;
  void* grown = std::realloc(bytes_, capacity);
  if (!grown) throw std::bad_alloc();
  bytes_ = static_cast<char*>(grown);
  capacity_ = capacity;
}
// NOLINTEND(*-no-malloc)

OwnedArray makeArrowArray(std::size_t length, std::size_t nulls, std::vector<ArrowBuffer> buffers,
                          std::vector<OwnedArray> children) {
  ArrayBuffers content{std::move(buffers)};
  for (ArrowBuffer& buffer : content.owned) {
    // Some consumers refuse a null pointer even for an empty buffer.
    buffer.reserve(1);
    content.pointers.push_back(content.pointers.empty() && nulls == 0 ? nullptr : buffer.data());
  }
  using Memory = Exported<ArrowArray, ArrayBuffers>;
  auto* memory = new Memory(std::move(content), std::move(children));
  ArrowArray array{.length = static_cast<std::int64_t>(length),
                   .null_count = static_cast<std::int64_t>(nulls),
                   .n_buffers = std::ssize(memory->content.pointers),
                   .n_children = std::ssize(memory->pointers),
                   .buffers = memory->content.pointers.data(),
                   .children = memory->pointers.data(),
                   .release = Memory::release,
                   .private_data = memory};
  return OwnedArray(&array);
}

}  // namespace bennu
