// The interface between the engine and libbennu_kafka, the library that contains librdkafka. That
// library sees nothing else of the engine. This header is not installed.
//
// Methods report errors by calling fail().
#pragma once

#include <bennu/export.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/kafka_topic.h"

namespace bennu::kafka {

enum class Failure : std::uint8_t {
  Passing,      // A later attempt may succeed. The error code is Io.
  Unsendable,   // The brokers will never take a message. The code is LimitExceeded.
  MessagesLost  // The code is HistoryGone.
};

[[noreturn]] BENNU_API void fail(Failure failure, const std::string& reason);

struct Message {
  std::int32_t partition = 0;
  std::int64_t offset = 0;
  std::optional<std::int64_t> time;
  std::optional<std::string_view> key;
  std::optional<std::string_view> value;
  // If set, this is no message. It says that the partition has none below `offset` that has not
  // been returned.
  bool isEnd = false;
};

// The offsets that a partition has are at least `first`, and below `end`.
struct Offsets {
  std::int64_t first = 0;
  std::int64_t end = 0;
};

// Reads the committed messages of a topic. It joins no group, and stores no offsets. Only one
// thread at a time may use it.
class Consumer {
 public:
  virtual ~Consumer() = default;

  // These two ask the brokers, and wait only briefly for the answer.
  [[nodiscard]] virtual std::vector<std::int32_t> listPartitions() = 0;
  [[nodiscard]] virtual Offsets findOffsets(std::int32_t partition) = 0;

  virtual void start(std::int32_t partition, std::int64_t offset) = 0;
  // Returns what has arrived, after waiting up to `timeout` for the first. It stops at about
  // `maxBytes` of memory. The messages are valid until the next call.
  [[nodiscard]] virtual std::span<const Message> poll(std::size_t maxBytes,
                                                      std::chrono::milliseconds timeout) = 0;
  // Returns the offset after the partition's last message, as the last answer gave it.
  [[nodiscard]] virtual std::optional<std::int64_t> knownEnd(std::int32_t partition) = 0;
};

// Sends messages to a topic, in order for each key. Only one thread at a time may use it.
class Producer {
 public:
  virtual ~Producer() = default;

  virtual void send(std::string_view key, std::string_view value) = 0;
  // Returns whether the brokers have all that was sent.
  [[nodiscard]] virtual bool flush(std::chrono::milliseconds timeout) = 0;
  // Returns the last reason why a broker could not be reached, if there is one.
  [[nodiscard]] virtual std::string lastError() = 0;
};

class Library {
 public:
  virtual ~Library() = default;

  // A consumer fetches about `bufferBytes` ahead.
  [[nodiscard]] virtual std::unique_ptr<Consumer> consume(const KafkaTopic& topic,
                                                          const std::string& password,
                                                          std::size_t bufferBytes) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Producer> produce(const KafkaTopic& topic,
                                                          const std::string& password) const = 0;
};

// Makes the library available to the engine. `library` must never be destroyed.
BENNU_API void install(const Library& library);

[[nodiscard]] bool isInstalled();
// Returns the installed library. If there is none, throws NotSupported with a message that says
// what to link.
const Library& library();

// Reads the topic's secret from its file or its variable. It is empty if the topic names neither.
[[nodiscard]] std::string readPassword(const KafkaTopic& topic);

}  // namespace bennu::kafka
