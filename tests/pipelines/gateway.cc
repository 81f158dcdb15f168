#include "pipelines/gateway.h"

#include <sys/socket.h>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/ssl.hpp>
#include <asio/write.hpp>

#include <atomic>
#include <list>
#include <mutex>
#include <thread>

namespace bennu::test {
namespace {

using asio::ip::tcp;

enum ApiKey : std::uint8_t {
  Fetch = 1,
  SaslHandshake = 17,
  ApiVersions = 18,
  SaslAuthenticate = 36
};

std::string bigEndian(std::size_t number, int width) {
  std::string bytes;
  for (int shift = 8 * (width - 1); shift >= 0; shift -= 8)
    bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::size_t numberAt(std::string_view bytes, std::size_t offset, int width) {
  std::size_t number = 0;
  for (const char byte : bytes.substr(offset, width))
    number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

template <typename Stream>
std::string readFrame(Stream& stream) {
  std::string bytes(4, '\0');
  asio::read(stream, asio::buffer(bytes));
  bytes.resize(numberAt(bytes, 0, 4));
  asio::read(stream, asio::buffer(bytes));
  return bytes;
}

template <typename Stream>
void writeFrame(Stream& stream, const std::string& bytes) {
  asio::write(stream, asio::buffer(bigEndian(bytes.size(), 4) + bytes));
}

// Adds the two requests of SASL to the list in an answer to ApiVersions, unless it reports an
// error.
std::string withSasl(std::string answer) {
  if (numberAt(answer, 4, 2) != 0) return answer;
  const std::string added = bigEndian(SaslHandshake, 2) + bigEndian(0, 2) + bigEndian(1, 2) +
                            bigEndian(SaslAuthenticate, 2) + bigEndian(0, 4);
  return answer.replace(6, 4, bigEndian(numberAt(answer, 6, 4) + 2, 4) + added);
}

}  // namespace

class Gateway::Server {
 public:
  Server(const std::filesystem::path& certificate, const std::filesystem::path& key,
         std::string password)
      : password_(std::move(password)) {
    tls_.use_certificate_chain_file(certificate);
    tls_.use_private_key_file(key, asio::ssl::context::pem);
    acceptor_ = std::thread([this] { accept(); });
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    ::shutdown(listener_.native_handle(), SHUT_RDWR);
    acceptor_.join();
    cutConnections();
  }

  [[nodiscard]] int port() const { return listener_.local_endpoint().port(); }

  void switchTo(const KafkaCluster& cluster) {
    // The newer forms of a fetch are harder to read.
    rd_kafka_mock_set_apiversion(cluster.mock(), Fetch, 0, 11);
    rd_kafka_mock_broker_set_host_port(cluster.mock(), 1, "127.0.0.1", port());
    brokerPort_ = std::stoi(cluster.brokers().substr(cluster.brokers().find(':') + 1));
    cutConnections();
  }

  std::atomic<bool> hasSeenUncommittedReads = false;

 private:
  struct Connection {
    asio::ssl::stream<tcp::socket> client;
    std::thread thread;
  };

  void accept() {
    for (asio::error_code error; !error;) {
      tcp::socket socket = listener_.accept(error);
      if (error) return;
      const std::scoped_lock lock(mutex_);
      Connection& connection =
          connections_.emplace_back(asio::ssl::stream<tcp::socket>(std::move(socket), tls_));
      connection.thread = std::thread([this, &connection] { serve(connection.client); });
    }
  }

  void cutConnections() {
    const std::scoped_lock lock(mutex_);
    for (Connection& connection : connections_) {
      ::shutdown(connection.client.lowest_layer().native_handle(), SHUT_RDWR);
      connection.thread.join();
    }
    connections_.clear();
  }

  void serve(asio::ssl::stream<tcp::socket>& client) try {
    client.handshake(asio::ssl::stream_base::server);
    tcp::socket broker(io_);
    broker.connect({asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(brokerPort_)});
    for (bool isKnown = false;;) {
      const std::string request = readFrame(client);
      const std::size_t api = numberAt(request, 0, 2);
      const std::string correlation = request.substr(4, 4);
      const std::string body = request.substr(10 + numberAt(request, 8, 2));
      if (api == SaslHandshake) {
        writeFrame(client,
                   correlation + bigEndian(0, 2) + bigEndian(1, 4) + bigEndian(5, 2) + "PLAIN");
      } else if (api == SaslAuthenticate) {
        constexpr std::size_t refused = 58;
        isKnown = body.substr(4) == std::string("\0ada\0", 5) + password_;
        writeFrame(client, correlation + bigEndian(isKnown ? 0 : refused, 2) + bigEndian(7, 2) +
                               "Refused" + bigEndian(0, 4));
      } else if (isKnown || api == ApiVersions) {
        if (api == Fetch && body.at(16) == 0) hasSeenUncommittedReads = true;
        writeFrame(broker, request);
        writeFrame(client, api == ApiVersions ? withSasl(readFrame(broker)) : readFrame(broker));
      }
    }
  } catch (const std::exception&) {
    ::shutdown(client.lowest_layer().native_handle(), SHUT_RDWR);
  }

  std::string password_;
  std::atomic<int> brokerPort_ = 0;
  asio::io_context io_;
  asio::ssl::context tls_{asio::ssl::context::tls_server};
  tcp::acceptor listener_{io_, {asio::ip::address_v4::loopback(), 0}};
  std::mutex mutex_;
  std::list<Connection> connections_;
  std::thread acceptor_;
};

Gateway::Gateway(const KafkaCluster& cluster, const std::filesystem::path& certificate,
                 const std::filesystem::path& key, std::string password)
    : server_(std::make_unique<Server>(certificate, key, std::move(password))) {
  switchTo(cluster);
}

Gateway::~Gateway() = default;

std::string Gateway::brokers() const { return "127.0.0.1:" + std::to_string(server_->port()); }

void Gateway::switchTo(const KafkaCluster& cluster) { server_->switchTo(cluster); }

bool Gateway::hasSeenUncommittedReads() const { return server_->hasSeenUncommittedReads; }

}  // namespace bennu::test
