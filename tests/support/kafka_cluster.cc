#include "support/kafka_cluster.h"

#include <array>
#include <stdexcept>

namespace bennu::test {
namespace {

constexpr int patienceMillis = 60'000;

}  // namespace

KafkaCluster::Handle KafkaCluster::open(
    rd_kafka_type_t type, const std::vector<std::pair<std::string, std::string>>& properties) {
  std::array<char, 512> reason{};
  rd_kafka_conf_t* configuration = rd_kafka_conf_new();
  rd_kafka_conf_set_log_cb(configuration, nullptr);
  for (const auto& [name, value] : properties)
    rd_kafka_conf_set(configuration, name.c_str(), value.c_str(), reason.data(), reason.size());
  Handle handle(rd_kafka_new(type, configuration, reason.data(), reason.size()), rd_kafka_destroy);
  if (!handle) throw std::runtime_error(reason.data());
  return handle;
}

KafkaCluster::KafkaCluster(int partitions, int batchMessages)
    : partitions_(partitions),
      producer_(open(RD_KAFKA_PRODUCER, {{"test.mock.num.brokers", "1"},
                                         {"linger.ms", "1000"},
                                         {"reconnect.backoff.max.ms", "200"},
                                         {"batch.num.messages", std::to_string(batchMessages)},
                                         {"queue.buffering.max.messages", "0"}})) {
  rd_kafka_mock_topic_create(mock(), "events", partitions, 1);
  topic_.reset(rd_kafka_topic_new(producer_.get(), "events", nullptr));
}

void KafkaCluster::send(std::optional<std::string_view> value, int partition,
                        std::string_view key) const {
  const std::string_view bytes = value.value_or(std::string_view());
  if (rd_kafka_produce(topic_.get(), partition, RD_KAFKA_MSG_F_COPY,
                       const_cast<char*>(bytes.data()), bytes.size(), key.data(), key.size(),
                       nullptr) != 0)
    throw std::runtime_error(rd_kafka_err2str(rd_kafka_last_error()));
}

void KafkaCluster::flush() const {
  if (rd_kafka_flush(producer_.get(), patienceMillis) != RD_KAFKA_RESP_ERR_NO_ERROR)
    throw std::runtime_error("The broker did not take the messages.");
}

void KafkaCluster::sendAll(const std::vector<std::string>& values) const {
  for (const std::string& value : values) send(value);
  flush();
}

std::vector<std::pair<std::string, std::string>> KafkaCluster::readAll() const {
  const Handle consumer = open(RD_KAFKA_CONSUMER, {{"bootstrap.servers", brokers()},
                                                   {"enable.partition.eof", "true"},
                                                   {"fetch.wait.max.ms", "5"},
                                                   {"auto.commit.enable", "false"}});
  const Topic topic(rd_kafka_topic_new(consumer.get(), "events", nullptr), rd_kafka_topic_destroy);
  std::vector<std::pair<std::string, std::string>> messages;
  for (int partition = 0; partition < partitions_; ++partition) {
    rd_kafka_consume_start(topic.get(), partition, 0);
    while (true) {
      const std::unique_ptr<rd_kafka_message_t, decltype(&rd_kafka_message_destroy)> message(
          rd_kafka_consume(topic.get(), partition, patienceMillis), rd_kafka_message_destroy);
      if (!message || message->err != RD_KAFKA_RESP_ERR_NO_ERROR) break;
      messages.emplace_back(std::string(static_cast<const char*>(message->key), message->key_len),
                            std::string(static_cast<const char*>(message->payload), message->len));
    }
    rd_kafka_consume_stop(topic.get(), partition);
  }
  return messages;
}

}  // namespace bennu::test
