#include "support/store_proxy.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <re2/re2.h>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/read.hpp>
#include <asio/read_until.hpp>
#include <asio/write.hpp>

#include <array>
#include <atomic>
#include <cstdlib>
#include <list>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

namespace bennu::test {
namespace {

using asio::ip::tcp;

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  if (!value)
    throw std::runtime_error(
        "This needs an S3 server. Run it through make, or tests/buckets/with-store.");
  return value;
}

const std::string& storeEndpoint() {
  // Without the first variable, the second would not be the tests' own.
  (void)variable("BENNU_TEST_BUCKET");
  static const std::string endpoint = variable("AWS_ENDPOINT_URL");
  return endpoint;
}

tcp::endpoint onLoopback(std::uint16_t port) { return {asio::ip::address_v4::loopback(), port}; }

void useEndpoint(const std::string& endpoint) {
  ::setenv("AWS_ENDPOINT_URL", endpoint.c_str(), /*replace=*/1);  // NOLINT(concurrency-mt-unsafe)
}

std::string errorReply(int status, std::string_view code, bool hasBody) {
  const std::string body = fmt::format("<Error><Code>{}</Code></Error>", code);
  return fmt::format("HTTP/1.1 {} Error\r\nContent-Length: {}\r\n\r\n{}", status, body.size(),
                     hasBody ? body : "");
}

// Reads a request, or a reply. The reply to HEAD has a length and no body.
std::string readMessage(tcp::socket& socket, bool hasBody = true) {
  static const RE2 lengthHeader(R"((?i)\r\ncontent-length: *(\d+))");
  std::string bytes;
  const std::size_t headSize = asio::read_until(socket, asio::dynamic_buffer(bytes), "\r\n\r\n");
  std::string head = bytes.substr(0, headSize);
  if (!hasBody) return head;
  // Only listings and errors come in chunks, and their text cannot look like the last chunk.
  if (head.find("\r\nTransfer-Encoding: chunked") != std::string::npos) {
    asio::read_until(socket, asio::dynamic_buffer(bytes), "\r\n0\r\n\r\n");
    return bytes;
  }
  std::size_t length = 0;
  RE2::PartialMatch(head, lengthHeader, &length);
  const std::size_t held = bytes.size();
  bytes.resize(headSize + length);
  asio::read(socket, asio::buffer(bytes) + held);
  return bytes;
}

}  // namespace

std::string newBucketUrl() {
  std::random_device random;
  return fmt::format("{}/{:08x}{:08x}", variable("BENNU_TEST_BUCKET"), random(), random());
}

class StoreProxy::Server {
 public:
  Server()
      : store_(onLoopback(static_cast<std::uint16_t>(
            std::stoi(storeEndpoint().substr(storeEndpoint().rfind(':') + 1))))) {
    ::fcntl(acceptor.native_handle(), F_SETFD, FD_CLOEXEC);
    accepting_ = std::thread([this] { accept(); });
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  ~Server() {
    ::shutdown(acceptor.native_handle(), SHUT_RDWR);
    accepting_.join();
    for (Client& client : clients_) client.hangUp();
    clients_.clear();
  }

  asio::io_context io;
  tcp::acceptor acceptor{io, onLoopback(0)};
  std::atomic<std::chrono::milliseconds> delay{std::chrono::milliseconds(0)};
  std::mutex mutex;
  Rule rule;
  std::vector<StoreRequest> requests;

 private:
  struct Client {
    Client(asio::io_context& context, int descriptor)
        : socket(context, tcp::v4(), descriptor),
          store(context, tcp::v4(), ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {}

    void hangUp() {
      for (tcp::socket* each : {&socket, &store}) ::shutdown(each->native_handle(), SHUT_RDWR);
    }

    tcp::socket socket;
    tcp::socket store;
    std::atomic<bool> isDone = false;
    std::jthread thread;
  };

  void accept() {
    while (true) {
      const int descriptor = ::accept4(acceptor.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
      if (descriptor < 0) return;
      clients_.remove_if([](const Client& each) { return each.isDone.load(); });
      Client& client = clients_.emplace_back(io, descriptor);
      client.thread = std::jthread([this, &client] { serve(client); });
    }
  }

  void serve(Client& client) {
    try {
      client.socket.set_option(tcp::no_delay(true));
      client.store.connect(store_);
      client.store.set_option(tcp::no_delay(true));
      while (answer(client.socket, client.store)) {
      }
    } catch (const asio::system_error&) {  // NOLINT(bugprone-empty-catch): the client has gone.
    }
    client.hangUp();
    client.isDone = true;
  }

  // Returns whether the connection goes on.
  bool answer(tcp::socket& client, tcp::socket& store) {
    const std::string message = readMessage(client);
    StoreRequest request;
    RE2::PartialMatch(message, requestLine_, &request.method, &request.target);
    std::unique_lock lock(mutex);
    requests.push_back(request);
    const StoreFault fault = rule ? rule(request) : StoreFault::None;
    lock.unlock();
    std::this_thread::sleep_for(delay.load());

    const bool hasBody = request.method != "HEAD";
    std::string reply;
    switch (fault) {
      case StoreFault::Disconnect: return false;
      case StoreFault::Stall: client.wait(tcp::socket::wait_read); return false;
      case StoreFault::Throttle: reply = errorReply(503, "SlowDown", hasBody); break;
      case StoreFault::ServerError: reply = errorReply(500, "InternalError", hasBody); break;
      case StoreFault::Missing: reply = errorReply(404, "NoSuchKey", hasBody); break;
      case StoreFault::CutUpload:
        asio::write(store, asio::buffer(message, message.size() * 3 / 4));
        return false;
      default: asio::write(store, asio::buffer(message)); reply = readMessage(store, hasBody);
    }
    if (fault == StoreFault::LoseReply) return false;
    if (fault == StoreFault::CutReply) reply.resize(reply.size() * 3 / 4);
    if (fault == StoreFault::Damage && reply.starts_with("HTTP/1.1 20")) reply.back() ^= 1;
    if (fault == StoreFault::IgnoreCondition && reply.starts_with("HTTP/1.1 412"))
      reply = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
    asio::write(client, asio::buffer(reply));
    return fault != StoreFault::CutReply;
  }

  const RE2 requestLine_{R"(^(\S+) (\S+))"};
  tcp::endpoint store_;
  std::list<Client> clients_;
  std::thread accepting_;
};

StoreProxy::StoreProxy() : server_(std::make_unique<Server>()) {}

StoreProxy::~StoreProxy() { useEndpoint(storeEndpoint()); }

std::uint16_t StoreProxy::port() const { return server_->acceptor.local_endpoint().port(); }

void StoreProxy::use() const { useEndpoint(fmt::format("http://127.0.0.1:{}", port())); }

void StoreProxy::setDelay(std::chrono::milliseconds delay) { server_->delay = delay; }

void StoreProxy::setRule(Rule rule) {
  const std::scoped_lock lock(server_->mutex);
  server_->rule = std::move(rule);
}

void StoreProxy::failAtRandom(std::uint64_t seed, unsigned percent) {
  setRule([random = std::mt19937_64(seed), percent](const StoreRequest& /*request*/) mutable {
    using enum StoreFault;
    constexpr std::array faults{Disconnect, Throttle, ServerError, CutUpload, LoseReply, CutReply};
    return random() % 100 < percent ? faults.at(random() % faults.size()) : None;
  });
}

std::vector<StoreRequest> StoreProxy::takeRequests() {
  const std::scoped_lock lock(server_->mutex);
  return std::exchange(server_->requests, {});
}

}  // namespace bennu::test
