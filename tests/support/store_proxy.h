#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace bennu::test {

// Returns the URL of a new prefix in the bucket that tests/buckets/with-store serves. Throws if
// that script is not running this program.
[[nodiscard]] std::string newBucketUrl();

struct StoreRequest {
  std::string method;
  std::string target;  // The path and the query.

  [[nodiscard]] bool has(std::string_view text) const {
    return target.find(text) != std::string::npos;
  }
};

enum class StoreFault : std::uint8_t {
  None,
  // These requests never reach the store.
  Disconnect,
  Stall,
  Throttle,
  ServerError,
  CutUpload,
  Missing,
  // These do, and their replies are changed.
  LoseReply,
  CutReply,
  Damage,
  IgnoreCondition,
};

// An HTTP proxy on loopback in front of the tests' S3 server. It records requests, and can delay
// them or make them fail. This class is thread-safe.
class StoreProxy {
 public:
  // It is called for one request at a time.
  using Rule = std::function<StoreFault(const StoreRequest& request)>;

  StoreProxy();
  StoreProxy(const StoreProxy&) = delete;
  StoreProxy& operator=(const StoreProxy&) = delete;
  ~StoreProxy();

  // Makes the clients that are created from now on, in child processes too, go through this proxy.
  void use() const;
  [[nodiscard]] std::uint16_t port() const;

  void setDelay(std::chrono::milliseconds delay);
  void setRule(Rule rule);
  // Makes this percentage of the requests meet one of the transient faults that cost no timeout.
  void failAtRandom(std::uint64_t seed, unsigned percent);
  // Returns the requests since the last call.
  std::vector<StoreRequest> takeRequests();

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

}  // namespace bennu::test
