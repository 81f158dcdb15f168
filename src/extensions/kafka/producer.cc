#include "extensions/kafka/client.h"

namespace bennu::kafka {
namespace {

// With idempotence and no time limit, a retry can neither reorder messages nor leave a gap. The
// partitioner is that of Kafka's own client.
Client::Properties producerProperties() {
  return {{"enable.idempotence", "true"}, {"enable.gapless.guarantee", "true"},
          {"message.timeout.ms", "0"},    {"partitioner", "murmur2"},
          {"compression.codec", "lz4"},   {"message.max.bytes", "1000000000"}};
}

class OrderedProducer final : public Producer {
 public:
  OrderedProducer(const KafkaTopic& topic, const std::string& password)
      : client_(RD_KAFKA_PRODUCER, topic, password, producerProperties()) {}
  OrderedProducer(const OrderedProducer&) = delete;
  OrderedProducer& operator=(const OrderedProducer&) = delete;
  ~OrderedProducer() override {
    rd_kafka_purge(client_.handle(), RD_KAFKA_PURGE_F_QUEUE | RD_KAFKA_PURGE_F_INFLIGHT);
  }

  void send(std::string_view key, std::string_view value) override {
    if (rd_kafka_produce(client_.topic(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY,
                         const_cast<char*>(value.data()), value.size(), key.data(), key.size(),
                         nullptr) != 0)
      check(rd_kafka_last_error());
  }

  [[nodiscard]] bool flush(std::chrono::milliseconds timeout) override {
    const bool isDone = rd_kafka_flush(client_.handle(), static_cast<int>(timeout.count())) ==
                        RD_KAFKA_RESP_ERR_NO_ERROR;
    check(client_.deliveryError());
    if (isDone) client_.clearLastError();
    return isDone;
  }

  [[nodiscard]] std::string lastError() override { return client_.lastError(); }

 private:
  void check(rd_kafka_resp_err_t error) {
    client_.check(
        error, "send a change to",
        error == RD_KAFKA_RESP_ERR_MSG_SIZE_TOO_LARGE ? Failure::Unsendable : Failure::Passing);
  }

  Client client_;
};

}  // namespace

std::unique_ptr<Producer> makeProducer(const KafkaTopic& topic, const std::string& password) {
  return std::make_unique<OrderedProducer>(topic, password);
}

}  // namespace bennu::kafka
