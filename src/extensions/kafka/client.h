#pragma once

#include <librdkafka/rdkafka.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "engine/pipelines/kafka_library.h"

namespace bennu::kafka {

// A handle of librdkafka, with its one topic.
class Client {
 public:
  using Properties = std::map<std::string, std::string>;

  // `properties` are added to those that reach and secure the topic.
  Client(rd_kafka_type_t type, const KafkaTopic& topic, const std::string& password,
         Properties properties);

  [[nodiscard]] rd_kafka_t* handle() const { return handle_.get(); }
  [[nodiscard]] rd_kafka_topic_t* topic() const { return topic_.get(); }
  [[nodiscard]] const std::string& topicName() const { return topicName_; }

  // Runs the callbacks that are due, and returns the last reason why a broker could not be reached.
  [[nodiscard]] std::string lastError();
  void clearLastError() { lastError_.clear(); }
  // Returns the error of the first message that could not be delivered.
  [[nodiscard]] rd_kafka_resp_err_t deliveryError() const { return deliveryError_; }

  // Throws unless `error` is none. `action` completes "Cannot".
  void check(rd_kafka_resp_err_t error, std::string_view action,
             Failure failure = Failure::Passing);

 private:
  std::string topicName_;
  // The callbacks that set these two run only on the thread that polls.
  std::string lastError_;
  rd_kafka_resp_err_t deliveryError_ = RD_KAFKA_RESP_ERR_NO_ERROR;
  std::unique_ptr<rd_kafka_t, decltype(&rd_kafka_destroy)> handle_{nullptr, rd_kafka_destroy};
  std::unique_ptr<rd_kafka_topic_t, decltype(&rd_kafka_topic_destroy)> topic_{
      nullptr, rd_kafka_topic_destroy};
};

[[nodiscard]] std::unique_ptr<Consumer> makeConsumer(const KafkaTopic& topic,
                                                     const std::string& password,
                                                     std::size_t bufferBytes);
[[nodiscard]] std::unique_ptr<Producer> makeProducer(const KafkaTopic& topic,
                                                     const std::string& password);

}  // namespace bennu::kafka
