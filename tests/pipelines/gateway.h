#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "support/kafka_cluster.h"

namespace bennu::test {

// Stands in front of a cluster, and adds what the mock broker lacks: TLS, and SASL's PLAIN for the
// user "ada". From then on the cluster gives clients the gateway's address, so its messages must
// have been sent before.
class Gateway {
 public:
  Gateway(const KafkaCluster& cluster, const std::filesystem::path& certificate,
          const std::filesystem::path& key, std::string password);
  Gateway(const Gateway&) = delete;
  Gateway& operator=(const Gateway&) = delete;
  ~Gateway();

  [[nodiscard]] std::string brokers() const;
  // Cuts the connections, and sends new ones to another cluster.
  void switchTo(const KafkaCluster& cluster);
  // Returns whether any fetch has asked for messages that are not committed.
  [[nodiscard]] bool hasSeenUncommittedReads() const;

 private:
  class Server;
  std::unique_ptr<Server> server_;
};

}  // namespace bennu::test
