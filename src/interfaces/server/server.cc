// Accepts clients on one thread, and gives each client a thread of its own. The engine's calls
// block, and a thread that reads its own socket avoids a hand-over between threads for each
// message.
#include <bennu/bennu.h>
#include <bennu/server.h>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>

#include <condition_variable>
#include <csignal>
#include <list>
#include <thread>

#include "interfaces/server/errors.h"
#include "interfaces/server/metrics_endpoint.h"
#include "interfaces/server/session.h"
#include "interfaces/server/tcp_socket.h"

namespace bennu {
namespace {

using asio::ip::tcp;
using Clock = std::chrono::steady_clock;
using namespace server;

asio::ip::address addressNamed(const std::string& host) {
  asio::error_code error;
  asio::ip::address address =
      asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
  if (error) failSetUp(fmt::format("The host must be an IP address, not '{}'.", host));
  return address;
}

asio::ip::address metricsAddressOf(const ServerOptions& options) {
  if (!options.metricsHost.empty()) return addressNamed(options.metricsHost);
  return addressNamed(options.host == "::1" ? options.host : "localhost");
}

asio::ip::address addressOf(const ServerOptions& options) {
  asio::ip::address address = addressNamed(options.host);
  if (options.trust != options.usersFile.empty())
    failSetUp("The server needs either a users file or trust.");
  if (options.tlsCertificate.empty() != options.tlsKey.empty())
    failSetUp("TLS needs both a certificate and a key.");
  if (options.requiresTls && options.tlsKey.empty())
    failSetUp("TLS is required, and there is no certificate.");
  if (!address.is_loopback() && options.trust) failSetUp("Trust is for a loopback address only.");
  if (!address.is_loopback() && options.tlsKey.empty())
    failSetUp("An address other than loopback needs TLS.");
  if (!options.trust) std::ignore = findUser(options.usersFile, "");
  return address;
}

std::shared_ptr<asio::ssl::context> tlsOf(const ServerOptions& options) try {
  if (options.tlsKey.empty()) return nullptr;
  auto tls = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_server);
  tls->set_options(asio::ssl::context::no_tlsv1 | asio::ssl::context::no_tlsv1_1 |
                   SSL_OP_NO_RENEGOTIATION);
  tls->use_certificate_chain_file(options.tlsCertificate);
  tls->use_private_key_file(options.tlsKey, asio::ssl::context::pem);
  if (SSL_CTX_check_private_key(tls->native_handle()) != 1)
    failSetUp(fmt::format("{} is not the key of the certificate {}.", options.tlsKey,
                          options.tlsCertificate));
  return tls;
} catch (const asio::system_error& error) {
  failSetUp(fmt::format("The certificate {} with the key {} cannot be used: {}.",
                        options.tlsCertificate, options.tlsKey, error.what()));
}

tcp::acceptor listenOn(asio::io_context& io, const asio::ip::address& address,
                       std::uint16_t port) try {
  tcp::acceptor acceptor(io, {address, port});
  closeOnExec(acceptor.native_handle());
  return acceptor;
} catch (const asio::system_error& error) {
  failSetUp(fmt::format("Cannot listen on {}, port {}: {}.", address.to_string(), port,
                        error.code().message()));
}

// Blocks signals on this thread and on the threads that it starts, because Asio loses data that it
// has already encrypted if a write is interrupted.
void blockHostSignals() {
  sigset_t signals;
  ::sigfillset(&signals);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) ::sigdelset(&signals, fault);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

Properties propertiesOf(const User& user, const Startup& startup, Dialect dialect) {
  Properties properties{
      {"AutoCommit", "true"},
      {"Dialect", dialect == Dialect::Postgres ? "postgres" : "phoenix"},
      {"PostgresClient", "true"},
      {"User", startup.user},
      {"DatabaseName", startup.database.empty() ? startup.user : startup.database}};
  if (user.role == Role::None) properties["DefaultPrivileges"] = "false";
  if (user.role == Role::Read) properties["ReadOnly"] = "true";
  if (user.role != Role::Admin) properties["Privileged"] = "false";
  if (!user.tenant.empty()) properties["TenantId"] = user.tenant;
  return properties;
}

}  // namespace

class Server::Listener {
 public:
  Listener(const Database& database, ServerOptions options)
      : database_(database),
        options_(std::move(options)),
        address_(addressOf(options_)),
        tls_(tlsOf(options_)),
        acceptor_(listenOn(io_, address_, options_.port)) {
    options_.port = acceptor_.local_endpoint().port();
    if (options_.metricsPort) {
      options_.metricsPort =
          metrics_.emplace(listenOn(io_, metricsAddressOf(options_), *options_.metricsPort))
              .local_endpoint()
              .port();
      serveMetrics(*metrics_, database_);
    }
    accept();
    sweep();
    thread_ = std::thread([this] {
      blockHostSignals();
      ::pthread_setname_np(::pthread_self(), "bennu-listener");
      io_.run();
    });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  ~Listener() {
    constexpr std::chrono::seconds shutdownGracePeriod(2);
    io_.stop();
    thread_.join();
    std::unique_lock lock(mutex_);
    for (Client& client : clients_) {
      client.interrupter.shutDown();
      client.socket.stopReading();
    }
    const auto areAllDone = [&] { return std::ranges::all_of(clients_, &Client::isDone); };
    if (clientDone_.wait_for(lock, shutdownGracePeriod, areAllDone)) return;
    for (const Client& client : clients_) client.socket.hangUp();
    clientDone_.wait(lock, areAllDone);
  }

  [[nodiscard]] const ServerOptions& options() const { return options_; }

  void reload() {
    if (!options_.trust) std::ignore = findUser(options_.usersFile, "");
    std::shared_ptr<asio::ssl::context> tls = tlsOf(options_);
    const std::scoped_lock lock(mutex_);
    tls_ = std::move(tls);
  }

  void promote() {
    const std::scoped_lock promoting(promotionMutex_);
    if (!options_.promote || isPromoted_) return;
    options_.promote();
    const std::scoped_lock lock(mutex_);
    isPromoted_ = true;
    for (Client& client : clients_) {
      if (client.isLoggedIn) client.interrupter.endWhenIdle();
    }
  }

 private:
  struct Client {
    Client(tcp::socket accepted, std::shared_ptr<asio::ssl::context> tls, CancelKey cancelKey)
        : socket(std::move(accepted), std::move(tls)), key(cancelKey) {}

    TcpSocket socket;
    CancelKey key;
    Interrupter interrupter;
    Clock::time_point acceptedAt = Clock::now();
    // The listener's mutex guards these two flags.
    bool isLoggedIn = false;
    bool isDone = false;
    std::jthread thread;
  };

  // Accepts clients until an error occurs, such as running out of file descriptors. The next
  // sweep() then calls this again.
  void accept() {
    isAccepting_ = true;
    acceptor_.async_accept(clientsIo_, [this](const asio::error_code& error, tcp::socket socket) {
      isAccepting_ = false;
      if (error) return;
      admit(std::move(socket));
      accept();
    });
  }

  // Starts a thread for a new client. Some clients are admitted beyond maxConnections, so that they
  // can send a cancel request or be told that the server is full.
  void admit(tcp::socket socket) {
    constexpr std::size_t maxWaiting = 500;
    const std::scoped_lock lock(mutex_);
    if (clients_.size() >= options_.maxConnections + maxWaiting)
      clients_.remove_if([](const Client& each) { return each.isDone; });
    if (clients_.size() >= options_.maxConnections + maxWaiting) return;
    try {
      lastId_ = lastId_ % INT32_MAX + 1;
      const CancelKey key{lastId_,
                          FieldReader(randomBytes(sizeof key.secret)).number<std::int32_t>()};
      std::list<Client> one;
      Client& client = one.emplace_back(std::move(socket), tls_, key);
      client.thread = std::jthread([this, &client] { serve(client); });
      clients_.splice(clients_.end(), one);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The client's thread could not be started, so its connection is closed.
    }
  }

  // Periodically removes finished clients, and disconnects those that take too long to log in or
  // have been idle too long.
  void sweep() {
    constexpr std::chrono::milliseconds interval(100);
    {
      const std::scoped_lock lock(mutex_);
      clients_.remove_if([](const Client& client) { return client.isDone; });
      for (const Client& client : clients_) {
        if (!client.isLoggedIn && Clock::now() - client.acceptedAt > options_.loginTimeout)
          client.socket.hangUp();
        if (client.interrupter.isPastIdleDeadline()) client.socket.stopReading();
      }
    }
    if (!isAccepting_) accept();
    timer_.expires_after(interval);
    timer_.async_wait([this](const asio::error_code&) { sweep(); });
  }

  void serve(Client& client) noexcept {
    ::pthread_setname_np(::pthread_self(), "bennu-session");
    Channel channel(client.socket);
    try {
      if (const std::optional<ClientError> shutdownMessage = runConnection(client, channel))
        writeError(channel.out(), "FATAL", *shutdownMessage);
      channel.flush();
      client.socket.shutDownTls();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
      // The connection has failed, so there is nowhere to report the error.
    }
    const std::scoped_lock lock(mutex_);
    client.socket.hangUp();
    loggedIn_ -= client.isLoggedIn ? 1 : 0;
    client.isDone = true;
    clientDone_.notify_all();
  }

  // Logs a client in and runs its session. Returns the error that ended the connection, if the
  // client should be sent one.
  std::optional<ClientError> runConnection(Client& client, Channel& channel) try {
    const auto first =
        readStartup(channel, {.isOffered = !options_.tlsKey.empty(),
                              .isRequired = options_.requiresTls || !address_.is_loopback()});
    if (const auto* key = std::get_if<CancelKey>(&first)) {
      cancel(*key);
      return std::nullopt;
    }
    const auto& startup = std::get<Startup>(first);
    const User user = authenticate(channel, options_, startup.user);
    acquireConnectionSlot(client);
    Session session(channel, client.interrupter,
                    database_.connect(propertiesOf(user, startup, options_.dialect)), startup,
                    client.key);
    if (options_.promote) session.setPromotion([this] { promote(); });
    session.run();
    return std::nullopt;
  } catch (const Disconnected&) {
    if (!client.interrupter.isShuttingDown()) throw;
    return ClientError("57P01", "The server is shutting down.");
  } catch (const ClientError& error) {
    return error;
  } catch (const SQLException& error) {
    return ClientError(error);
  } catch (const std::exception& error) {
    return ClientError("XX000", error.what());
  }

  void acquireConnectionSlot(Client& client) {
    const std::scoped_lock lock(mutex_);
    if (loggedIn_ >= options_.maxConnections)
      throw FatalError("53300", fmt::format("The server takes {} connections at most.",
                                            options_.maxConnections));
    ++loggedIn_;
    client.isLoggedIn = true;
  }

  void cancel(CancelKey key) {
    const std::scoped_lock lock(mutex_);
    if (const auto client = std::ranges::find(clients_, key, &Client::key);
        client != clients_.end())
      client->interrupter.cancel();
  }

  const Database& database_;
  ServerOptions options_;
  asio::ip::address address_;
  std::shared_ptr<asio::ssl::context> tls_;  // mutex_ guards this pointer.
  // The context of the clients' sockets. It is never run, so a client's data wakes only that
  // client's thread. It must outlive io_, where the pending accept still holds one of its sockets.
  asio::io_context clientsIo_;
  asio::io_context io_;
  tcp::acceptor acceptor_;
  std::optional<tcp::acceptor> metrics_;
  asio::steady_timer timer_{io_};
  bool isAccepting_ = false;
  std::int32_t lastId_ = 0;
  std::mutex promotionMutex_;
  bool isPromoted_ = false;

  std::mutex mutex_;
  std::condition_variable clientDone_;
  std::size_t loggedIn_ = 0;
  std::list<Client> clients_;
  std::thread thread_;
};

Server::Server(const Database& database, const ServerOptions& options)
    : listener_(std::make_unique<Listener>(database, options)) {}

Server::~Server() = default;

void Server::reload() { listener_->reload(); }

void Server::promote() { listener_->promote(); }

std::uint16_t Server::port() const { return listener_->options().port; }

std::optional<std::uint16_t> Server::metricsPort() const {
  return listener_->options().metricsPort;
}

}  // namespace bennu
