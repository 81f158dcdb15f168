#pragma once

#include <fcntl.h>
#include <poll.h>
#include <asio/ip/tcp.hpp>
#include <asio/ssl.hpp>
#include <asio/write.hpp>

#include <optional>

#include "interfaces/server/channel.h"

namespace bennu::server {

// Stops child processes of the host program from inheriting the port or the connection.
inline void closeOnExec(int descriptor) { ::fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

class TcpSocket final : public Socket {
 public:
  // `tls` is null if the server does not offer TLS.
  TcpSocket(asio::ip::tcp::socket socket, std::shared_ptr<asio::ssl::context> tls)
      : socket_(std::move(socket)), descriptor_(socket_.native_handle()), context_(std::move(tls)) {
    closeOnExec(descriptor_);
    asio::error_code ignored;
    std::ignore = socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
    std::ignore = socket_.set_option(asio::socket_base::keep_alive(true), ignored);
  }

  std::size_t readSome(std::span<char> buffer) override {
    return retryOnInterrupt([&](asio::error_code& error) {
      const auto room = asio::buffer(buffer.data(), buffer.size());
      return tls_ ? tls_->read_some(room, error) : socket_.read_some(room, error);
    });
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      bytes.remove_prefix(retryOnInterrupt([&](asio::error_code& error) {
        return tls_ ? tls_->write_some(asio::buffer(bytes), error)
                    : socket_.write_some(asio::buffer(bytes), error);
      }));
    }
  }

  void startTls() override {
    asio::error_code error;
    if (tls_.emplace(socket_, *context_).handshake(asio::ssl::stream_base::server, error))
      throw Disconnected();
  }

  // RFC 5929 hashes the certificate as its signature does, except that SHA-256 replaces the weak
  // hashes.
  std::string channelBinding() override {
    X509* certificate = tls_ ? SSL_get_certificate(tls_->native_handle()) : nullptr;
    int hash = NID_undef;
    if (!certificate || X509_get_signature_info(certificate, &hash, nullptr, nullptr, nullptr) != 1)
      return {};
    const EVP_MD* algorithm =
        hash == NID_md5 || hash == NID_sha1 ? EVP_sha256() : EVP_get_digestbynid(hash);
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
    unsigned size = 0;
    if (!algorithm || X509_digest(certificate, algorithm, digest.data(), &size) != 1) return {};
    return {digest.begin(), digest.begin() + size};
  }

  bool hasPeerGone() override {
    pollfd state{descriptor_, POLLRDHUP, 0};
    return ::poll(&state, 1, 0) > 0;
  }

  // Sends TLS's close_notify, so that the client knows that no data was cut off. It does not wait
  // for a reply.
  void shutDownTls() {
    if (!tls_) return;
    SSL_set_shutdown(tls_->native_handle(), SSL_RECEIVED_SHUTDOWN);
    asio::error_code ignored;
    std::ignore = tls_->shutdown(ignored);
  }

  // Any thread may call these. stopReading() ends blocked reads, and hangUp() also ends blocked
  // writes.
  void stopReading() const { ::shutdown(descriptor_, SHUT_RD); }
  void hangUp() const { ::shutdown(descriptor_, SHUT_RDWR); }

 private:
  // Retries `call` if it is interrupted, which a debugger can do even though signals are blocked.
  template <typename Call>
  static std::size_t retryOnInterrupt(const Call& call) {
    while (true) {
      asio::error_code error;
      const std::size_t count = call(error);
      if (!error) return count;
      if (error != asio::error::interrupted) throw Disconnected();
    }
  }

  asio::ip::tcp::socket socket_;
  int descriptor_;
  std::shared_ptr<asio::ssl::context> context_;
  std::optional<asio::ssl::stream<asio::ip::tcp::socket&>> tls_;
};

}  // namespace bennu::server
