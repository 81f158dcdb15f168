#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "extensions/kafka/client.h"

namespace bennu::kafka {
namespace {

// The memory that a message takes in librdkafka and here, beyond its own bytes.
constexpr std::size_t bytesForMessage = 400;

Client::Properties consumerProperties(std::size_t bufferBytes) {
  const std::string fetchBytes = std::to_string(std::max(bufferBytes / 2, std::size_t{256} << 10));
  return {
      {"isolation.level", "read_committed"},
      {"auto.offset.reset", "error"},
      {"enable.auto.offset.store", "false"},
      {"auto.commit.enable", "false"},
      {"enable.partition.eof", "true"},
      {"check.crcs", "true"},
      // A broker sends a message that is larger than these limits all the same.
      {"message.max.bytes", fetchBytes},
      {"fetch.max.bytes", fetchBytes},
      {"max.partition.fetch.bytes", fetchBytes},
      {"queued.max.messages.kbytes", std::to_string(std::max<std::size_t>(bufferBytes >> 10, 1))},
      {"queued.min.messages",
       std::to_string(std::max<std::size_t>(bufferBytes / bytesForMessage, 1))},
      {"fetch.queue.backoff.ms", "5"},
      {"fetch.wait.max.ms", "100"}};
}

std::optional<std::string_view> bytesAt(const void* data, std::size_t size) {
  return data ? std::optional(std::string_view(static_cast<const char*>(data), size))
              : std::nullopt;
}

// It uses librdkafka's simple consumer, which needs no group and so no coordinator.
class SimpleConsumer final : public Consumer {
 public:
  SimpleConsumer(const KafkaTopic& topic, const std::string& password, std::size_t bufferBytes)
      : client_(RD_KAFKA_CONSUMER, topic, password, consumerProperties(bufferBytes)),
        queue_(rd_kafka_queue_new(client_.handle()), rd_kafka_queue_destroy) {}
  SimpleConsumer(const SimpleConsumer&) = delete;
  SimpleConsumer& operator=(const SimpleConsumer&) = delete;
  ~SimpleConsumer() override {
    held_.clear();
    for (const std::int32_t partition : started_) rd_kafka_consume_stop(client_.topic(), partition);
  }

  [[nodiscard]] std::vector<std::int32_t> listPartitions() override {
    const rd_kafka_metadata_t* answer = nullptr;
    checkAnswer(rd_kafka_metadata(client_.handle(), 0, client_.topic(), &answer, patienceMillis_));
    const std::unique_ptr<const rd_kafka_metadata_t, decltype(&rd_kafka_metadata_destroy)> owner(
        answer, rd_kafka_metadata_destroy);
    client_.clearLastError();
    client_.check(answer->topic_cnt == 1 ? answer->topics->err : RD_KAFKA_RESP_ERR__UNKNOWN_TOPIC,
                  "find");
    std::vector<std::int32_t> partitions;
    for (const rd_kafka_metadata_partition_t& partition :
         std::span(answer->topics->partitions, answer->topics->partition_cnt))
      partitions.push_back(partition.id);
    return partitions;
  }

  [[nodiscard]] Offsets findOffsets(std::int32_t partition) override {
    Offsets offsets;
    checkAnswer(rd_kafka_query_watermark_offsets(client_.handle(), client_.topicName().c_str(),
                                                 partition, &offsets.first, &offsets.end,
                                                 patienceMillis_));
    return offsets;
  }

  void start(std::int32_t partition, std::int64_t offset) override {
    if (rd_kafka_consume_start_queue(client_.topic(), partition, offset, queue_.get()) != 0)
      client_.check(rd_kafka_last_error(), "read");
    started_.push_back(partition);
  }

  // The messages before an error are returned first, and the next call throws it.
  [[nodiscard]] std::span<const Message> poll(std::size_t maxBytes,
                                              std::chrono::milliseconds timeout) override {
    held_.clear();
    messages_.clear();
    rd_kafka_poll(client_.handle(), 0);
    std::array<rd_kafka_message_t*, 256> taken{};
    for (std::size_t bytes = 0; !failure_ && bytes < maxBytes;) {
      // A call waits until it has all that it asks for.
      const bool isFirst = held_.empty();
      const ssize_t count = rd_kafka_consume_batch_queue(
          queue_.get(), isFirst ? static_cast<int>(timeout.count()) : 0, taken.data(),
          isFirst ? 1 : taken.size());
      if (count <= 0) break;
      for (rd_kafka_message_t* message : std::span(taken).first(count)) held_.emplace_back(message);
      for (const rd_kafka_message_t* message : std::span(taken).first(count)) {
        if (!failure_) add(*message);
        bytes += bytesForMessage + message->len + message->key_len;
      }
    }
    if (failure_ && messages_.empty()) fail(failure_->first, failure_->second);
    return messages_;
  }

  [[nodiscard]] std::optional<std::int64_t> knownEnd(std::int32_t partition) override {
    std::int64_t first = 0;
    std::int64_t end = -1;
    rd_kafka_get_watermark_offsets(client_.handle(), client_.topicName().c_str(), partition, &first,
                                   &end);
    return end < 0 ? std::nullopt : std::optional(end);
  }

 private:
  struct MessageDeleter {
    void operator()(rd_kafka_message_t* message) const { rd_kafka_message_destroy(message); }
  };

  // A wait holds up the closing of the database, so it grows only for a broker that is there but
  // slow.
  void checkAnswer(rd_kafka_resp_err_t error) {
    constexpr int maxPatienceMillis = 8000;
    if (error == RD_KAFKA_RESP_ERR__TIMED_OUT)
      patienceMillis_ = std::min(2 * patienceMillis_, maxPatienceMillis);
    client_.check(error, "reach");
  }

  void add(const rd_kafka_message_t& message) {
    if (message.err == RD_KAFKA_RESP_ERR__PARTITION_EOF) {
      messages_.push_back(
          {.partition = message.partition, .offset = message.offset, .isEnd = true});
    } else if (message.err == RD_KAFKA_RESP_ERR__AUTO_OFFSET_RESET) {
      failure_ = {
          Failure::MessagesLost,
          fmt::format("Partition {} of the topic {} no longer has the next offset that is due, so "
                      "messages are lost: {}.",
                      message.partition, client_.topicName(), rd_kafka_message_errstr(&message))};
    } else if (message.err != RD_KAFKA_RESP_ERR_NO_ERROR) {
      failure_ = {Failure::Passing,
                  fmt::format("Cannot read partition {} of the topic {}: {}.", message.partition,
                              client_.topicName(), rd_kafka_message_errstr(&message))};
    } else {
      const std::int64_t time = rd_kafka_message_timestamp(&message, nullptr);
      messages_.push_back(
          {message.partition, message.offset, time < 0 ? std::nullopt : std::optional(time),
           bytesAt(message.key, message.key_len), bytesAt(message.payload, message.len)});
    }
  }

  Client client_;
  std::unique_ptr<rd_kafka_queue_t, decltype(&rd_kafka_queue_destroy)> queue_;
  std::vector<std::int32_t> started_;
  int patienceMillis_ = 500;
  std::vector<std::unique_ptr<rd_kafka_message_t, MessageDeleter>> held_;
  std::vector<Message> messages_;
  std::optional<std::pair<Failure, std::string>> failure_;
};

}  // namespace

std::unique_ptr<Consumer> makeConsumer(const KafkaTopic& topic, const std::string& password,
                                       std::size_t bufferBytes) {
  return std::make_unique<SimpleConsumer>(topic, password, bufferBytes);
}

}  // namespace bennu::kafka
