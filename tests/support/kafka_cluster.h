#pragma once

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bennu::test {

// A cluster of one broker on the loopback interface, with the topic "events". It is librdkafka's
// mock cluster, which speaks Kafka's protocol and keeps the last 5 MB of each partition.
class KafkaCluster {
 public:
  // The broker gives `batchMessages` messages for each partition at a time.
  explicit KafkaCluster(int partitions = 1, int batchMessages = 10'000);

  [[nodiscard]] rd_kafka_mock_cluster_t* mock() const {
    return rd_kafka_handle_mock_cluster(producer_.get());
  }
  [[nodiscard]] std::string brokers() const { return rd_kafka_mock_cluster_bootstraps(mock()); }
  // Returns the start of a pipeline's options.
  [[nodiscard]] std::string options() const {
    return "BROKERS '" + brokers() + "', TOPIC 'events'";
  }

  // A message may not reach the broker before flush().
  void send(std::optional<std::string_view> value, int partition = 0,
            std::string_view key = {}) const;
  void flush() const;
  void sendAll(const std::vector<std::string>& values) const;

  // Returns the key and the value of each message, a partition at a time.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> readAll() const;

 private:
  using Handle = std::unique_ptr<rd_kafka_t, decltype(&rd_kafka_destroy)>;
  using Topic = std::unique_ptr<rd_kafka_topic_t, decltype(&rd_kafka_topic_destroy)>;

  [[nodiscard]] static Handle open(
      rd_kafka_type_t type, const std::vector<std::pair<std::string, std::string>>& properties);

  int partitions_;
  Handle producer_;
  Topic topic_{nullptr, rd_kafka_topic_destroy};
};

}  // namespace bennu::test
