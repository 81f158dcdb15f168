#include "storage/bucket/object_files.h"

#include <algorithm>
#include <utility>

#include "base/common/error.h"

namespace bennu {
namespace {

constexpr std::uint64_t transferBytes = std::uint64_t{8} << 20;

}  // namespace

ObjectInput::ObjectInput(std::string url) : url_(std::move(url)), bucket_(Bucket::holding(url_)) {
  std::optional<ObjectInfo> info = bucket_->head(objectNameOf(url_).key);
  if (!info) fail(ErrorCode::Corruption, "The object {} is missing.", url_);
  info_ = std::move(*info);
}

std::string ObjectInput::read(std::uint64_t offset, std::uint64_t size) const {
  if (offset > info_.size || size > info_.size - offset)
    fail(ErrorCode::Corruption, "The object {} ends too early.", url_);
  std::optional<std::string> bytes = bucket_->get(info_.key, {offset, size, info_.etag});
  if (!bytes)
    fail(ErrorCode::Corruption, "The object {} was changed or deleted while it was being read.",
         url_);
  return std::move(*bytes);
}

// The requests start small and few, because many readers want only a sample.
void ObjectStream::requestMore() {
  constexpr std::uint64_t firstBytes = std::uint64_t{1} << 20;
  const std::size_t wanted = requested_ < 2 * firstBytes ? 1 : maxRequests;
  while (coming_.size() < wanted && requested_ < input_.size()) {
    const std::uint64_t size =
        std::min(std::clamp(requested_, firstBytes, transferBytes), input_.size() - requested_);
    coming_.push_back(
        requests_.submit([this, offset = requested_, size] { return input_.read(offset, size); }));
    requested_ += size;
  }
}

std::size_t ObjectStream::read(std::span<char> buffer) {
  if (used_ == piece_.size()) {
    requestMore();
    if (coming_.empty()) return 0;
    std::future<std::string> next = std::move(coming_.front());
    coming_.pop_front();
    piece_ = next.get();
    used_ = 0;
  }
  const std::size_t size = piece_.copy(buffer.data(), buffer.size(), used_);
  used_ += size;
  return size;
}

ObjectOutput::~ObjectOutput() {
  for (const std::future<std::string>& part : sending_) part.wait();
  if (!upload_.empty()) bucket_->abortUpload(key_, upload_);
}

// S3 takes at most 10,000 parts, so they grow with the object.
void ObjectOutput::append(std::string_view bytes) {
  buffer_ += bytes;
  size_ += bytes.size();
  if (buffer_.size() >= std::max(transferBytes, size_ / 1000)) sendPart();
}

void ObjectOutput::sendPart() {
  if (upload_.empty()) upload_ = bucket_->beginUpload(key_);
  if (std::ssize(sending_) == maxRequests) awaitPart();
  const auto number = static_cast<int>(etags_.size() + sending_.size() + 1);
  sending_.push_back(requests_.submit([this, number, bytes = std::exchange(buffer_, {})] {
    return bucket_->putPart(key_, upload_, number, bytes);
  }));
}

void ObjectOutput::awaitPart() {
  std::future<std::string> part = std::move(sending_.front());
  sending_.pop_front();
  etags_.push_back(part.get());
}

void ObjectOutput::finish() {
  if (upload_.empty()) return bucket_->put(key_, buffer_);
  if (!buffer_.empty()) sendPart();
  while (!sending_.empty()) awaitPart();
  bucket_->finishUpload(key_, upload_, etags_, size_);
  upload_.clear();
}

}  // namespace bennu
