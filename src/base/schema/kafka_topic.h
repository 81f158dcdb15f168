#pragma once

#include <string>

namespace bennu {

// A topic, and how to reach it. It says where a secret is, and never holds one. An empty field is
// not set.
struct KafkaTopic {
  std::string brokers;
  std::string name;
  std::string protocol;   // PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
  std::string mechanism;  // PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.
  std::string user;
  // One of these has the user's password or, if there is no user, that of the key file.
  std::string passwordFile;
  std::string passwordVariable;
  std::string caFile;
  std::string certificateFile;
  std::string keyFile;
};

}  // namespace bennu
