// Reads and writes files that are plain objects, as other programs know them.
#pragma once

#include <deque>
#include <future>

#include "base/common/job_queue.h"
#include "storage/bucket/bucket.h"

namespace bennu {

// One version of an object. If the object is missing or has been replaced, the constructor or a
// read throws Corruption. This class is thread-safe.
class ObjectInput {
 public:
  explicit ObjectInput(std::string url);

  [[nodiscard]] std::uint64_t size() const { return info_.size; }
  [[nodiscard]] std::string read(std::uint64_t offset, std::uint64_t size) const;

 private:
  std::string url_;
  std::unique_ptr<Bucket> bucket_;
  ObjectInfo info_;
};

// Reads an object from its start to its end, and fetches ahead in parallel.
class ObjectStream {
 public:
  explicit ObjectStream(std::string url) : input_(std::move(url)) {}

  // Returns the number of bytes that it has read, which is zero only at the end.
  std::size_t read(std::span<char> buffer);

 private:
  static constexpr int maxRequests = 4;

  void requestMore();

  ObjectInput input_;
  std::uint64_t requested_ = 0;
  std::deque<std::future<std::string>> coming_;
  std::string piece_;
  std::size_t used_ = 0;
  JobQueue requests_{"bennu-s3", maxRequests};
};

// A new object, which appears whole when finish() is called, or not at all.
class ObjectOutput {
 public:
  explicit ObjectOutput(std::string_view url)
      : bucket_(Bucket::holding(url)), key_(objectNameOf(url).key) {}
  ObjectOutput(const ObjectOutput&) = delete;
  ObjectOutput& operator=(const ObjectOutput&) = delete;
  ~ObjectOutput();

  void append(std::string_view bytes);
  void finish();

 private:
  static constexpr int maxRequests = 2;

  void sendPart();
  void awaitPart();

  std::unique_ptr<Bucket> bucket_;
  std::string key_;
  std::string buffer_;
  std::uint64_t size_ = 0;
  std::string upload_;  // It is empty unless a multipart upload is in progress.
  std::deque<std::future<std::string>> sending_;
  std::vector<std::string> etags_;
  JobQueue requests_{"bennu-s3", maxRequests};
};

}  // namespace bennu
