#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <atomic>
#include <chrono>
#include <optional>

#include "storage/bucket/object_store.h"

namespace bennu {

// Returns whether a path has the form s3://bucket/key.
[[nodiscard]] bool isObjectUrl(std::string_view path);
// Requires isObjectUrl().
[[nodiscard]] ObjectName objectNameOf(std::string_view url);
// Returns a URL that a user has written, without its trailing slashes. Returns nothing unless it is
// a plain s3:// URL. Any other may hold a secret, and so must not be repeated in a message.
[[nodiscard]] std::optional<std::string> checkedObjectUrl(std::string_view written);

// One bucket of an object store. A request that meets a transient fault is repeated, with backoff,
// until the timeout has passed. A failure throws Io, with a message that names the object. This
// class is thread-safe.
class Bucket {
 public:
  static constexpr std::chrono::milliseconds defaultTimeout = std::chrono::seconds(15);

  enum class Verb : std::uint8_t { Get, Put, List, Delete };

  // `url` names the bucket, and may go on with a prefix that is put before every key.
  explicit Bucket(std::string_view url, std::chrono::milliseconds timeout = defaultTimeout);
  // Returns the whole bucket that holds the object at `url`.
  [[nodiscard]] static std::unique_ptr<Bucket> holding(std::string_view url);

  [[nodiscard]] std::chrono::milliseconds timeout() const { return timeout_; }
  [[nodiscard]] std::string urlOf(std::string_view key) const;
  [[nodiscard]] std::uint64_t requestCount(Verb verb) const {
    return requests_[static_cast<int>(verb)];
  }

  // Returns nothing if the object is missing, or if it does not have the selected bytes.
  [[nodiscard]] std::optional<std::string> get(std::string_view key,
                                               const ObjectStore::Selection& selection = {}) const;
  [[nodiscard]] std::optional<ObjectInfo> head(std::string_view key) const;
  [[nodiscard]] std::vector<ObjectInfo> list(std::string_view prefix,
                                             ObjectStore::Query query = {}) const;

  void put(std::string_view key, std::string_view bytes) const;
  // Returns false if the key is taken, which may be by an earlier attempt whose reply was lost.
  // With `isRetried` off, it throws at the first fault.
  [[nodiscard]] bool putIfAbsent(std::string_view key, std::string_view bytes,
                                 bool isRetried = true) const;
  void move(std::string_view from, std::string_view to) const;
  // Does nothing if the object is missing.
  void remove(std::string_view key) const;

  [[nodiscard]] std::string beginUpload(std::string_view key) const;
  // Returns the part's ETag.
  [[nodiscard]] std::string putPart(std::string_view key, const std::string& upload, int number,
                                    std::string_view bytes) const;
  void finishUpload(std::string_view key, const std::string& upload,
                    std::span<const std::string> etags, std::uint64_t size) const;
  void abortUpload(std::string_view key, const std::string& upload) const noexcept;

  // From now on, no request is repeated.
  void stopRetrying() { retries_ = false; }

 private:
  using Reply = ObjectStore::Reply;
  using Request = absl::FunctionRef<Reply(const ObjectName& name)>;

  [[nodiscard]] ObjectName nameOf(std::string_view key) const;
  // Returns a reply whose status is Ok, NotFound or ConditionFailed.
  [[nodiscard]] Reply send(Verb verb, std::string_view key, Request request,
                           bool isRetried = true) const;
  // Works like send(), but throws unless the status is Ok.
  void require(Verb verb, std::string_view key, Request request) const;
  [[noreturn]] void failRequest(Verb verb, std::string_view key, const Reply& reply) const;

  std::shared_ptr<ObjectStore> store_;
  ObjectName root_;
  std::chrono::milliseconds timeout_;
  std::atomic<bool> retries_ = true;
  mutable std::array<std::atomic<std::uint64_t>, 4> requests_{};
};

// Returns how long to wait after a number of failures in a row. The time is random, so that the
// clients of a busy store spread out.
[[nodiscard]] std::chrono::milliseconds backoffAfter(int failures);

// Returns a random number that is not zero.
[[nodiscard]] std::uint64_t randomId();

}  // namespace bennu
