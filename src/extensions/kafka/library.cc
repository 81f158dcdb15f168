// Implements the engine's kafka::Library interface with librdkafka.
#include <bennu/files.h>
#include <bennu/kafka.h>

#include "extensions/kafka/client.h"

namespace bennu {
namespace {

class RdKafkaLibrary final : public kafka::Library {
 public:
  [[nodiscard]] std::unique_ptr<kafka::Consumer> consume(const KafkaTopic& topic,
                                                         const std::string& password,
                                                         std::size_t bufferBytes) const override {
    return kafka::makeConsumer(topic, password, bufferBytes);
  }

  [[nodiscard]] std::unique_ptr<kafka::Producer> produce(
      const KafkaTopic& topic, const std::string& password) const override {
    return kafka::makeProducer(topic, password);
  }
};

}  // namespace

void enableKafka() {
  enableFiles();
  // The library is never destroyed, because a connection in a static variable may outlive any other
  // static object.
  static const auto* const library = new RdKafkaLibrary();
  kafka::install(*library);
}

}  // namespace bennu
