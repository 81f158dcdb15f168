#include "extensions/kafka/client.h"

#include <fmt/format.h>

#include <array>

namespace bennu::kafka {
namespace {

void addSecurity(const KafkaTopic& topic, const std::string& password,
                 Client::Properties& properties) {
  properties["security.protocol"] = topic.protocol;
  properties["sasl.mechanisms"] = topic.mechanism;
  properties["sasl.username"] = topic.user;
  properties[topic.user.empty() ? "ssl.key.password" : "sasl.password"] = password;
  // The library's OpenSSL does not know where this system keeps its certificates, so it is told to
  // look.
  if (topic.protocol.ends_with("SSL"))
    properties["ssl.ca.location"] = topic.caFile.empty() ? "probe" : topic.caFile;
  properties["ssl.certificate.location"] = topic.certificateFile;
  properties["ssl.key.location"] = topic.keyFile;
}

}  // namespace

Client::Client(rd_kafka_type_t type, const KafkaTopic& topic, const std::string& password,
               Properties properties)
    : topicName_(topic.name) {
  properties.insert({{"bootstrap.servers", topic.brokers},
                     {"client.id", "bennu"},
                     {"enable.metrics.push", "false"},
                     {"reconnect.backoff.max.ms", "2000"},
                     {"socket.keepalive.enable", "true"}});
  addSecurity(topic, password, properties);

  std::unique_ptr<rd_kafka_conf_t, decltype(&rd_kafka_conf_destroy)> configuration(
      rd_kafka_conf_new(), rd_kafka_conf_destroy);
  std::array<char, 512> reason{};
  for (const auto& [name, value] : properties) {
    if (!value.empty() && rd_kafka_conf_set(configuration.get(), name.c_str(), value.c_str(),
                                            reason.data(), reason.size()) != RD_KAFKA_CONF_OK)
      fail(Failure::Passing, fmt::format("The Kafka client does not accept its {}.", name));
  }
  rd_kafka_conf_set_opaque(configuration.get(), this);
  // The host's standard error is not the library's to write to.
  rd_kafka_conf_set_log_cb(configuration.get(), nullptr);
  rd_kafka_conf_set_error_cb(configuration.get(),
                             [](rd_kafka_t* /*handle*/, int error, const char* text, void* client) {
                               if (error != RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN)
                                 static_cast<Client*>(client)->lastError_ = text;
                             });
  if (type == RD_KAFKA_PRODUCER) {
    rd_kafka_conf_set_dr_msg_cb(
        configuration.get(),
        [](rd_kafka_t* /*handle*/, const rd_kafka_message_t* message, void* client) {
          rd_kafka_resp_err_t& first = static_cast<Client*>(client)->deliveryError_;
          if (first == RD_KAFKA_RESP_ERR_NO_ERROR) first = message->err;
        });
  }

  handle_.reset(rd_kafka_new(type, configuration.get(), reason.data(), reason.size()));
  if (!handle_)
    fail(Failure::Passing, fmt::format("Cannot start a Kafka client: {}.", reason.data()));
  (void)configuration.release();  // NOLINT(bugprone-unused-return-value): the handle owns it now.
  topic_.reset(rd_kafka_topic_new(handle(), topicName_.c_str(), nullptr));
  if (!topic_) check(rd_kafka_last_error(), "open");
}

std::string Client::lastError() {
  rd_kafka_poll(handle(), 0);
  return lastError_;
}

void Client::check(rd_kafka_resp_err_t error, std::string_view action, Failure failure) {
  if (error == RD_KAFKA_RESP_ERR_NO_ERROR) return;
  const std::string cause = lastError();
  fail(failure, fmt::format("Cannot {} the topic {}: {}.{}{}", action, topicName_,
                            rd_kafka_err2str(error), cause.empty() ? "" : " ", cause));
}

}  // namespace bennu::kafka
