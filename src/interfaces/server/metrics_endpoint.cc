#include "interfaces/server/metrics_endpoint.h"

#include <fmt/format.h>
#include <asio/cancel_after.hpp>
#include <asio/co_spawn.hpp>
#include <asio/detached.hpp>
#include <asio/read_until.hpp>
#include <asio/steady_timer.hpp>
#include <asio/write.hpp>

namespace bennu::server {
namespace {

using asio::ip::tcp;

// Serves one client at a time, with timeouts, so that clients can neither use up the server's file
// descriptors nor hold the endpoint for long.
asio::awaitable<void> answerEach(tcp::acceptor& acceptor, const Database& database) {
  constexpr std::size_t maxRequestBytes = 8192;
  constexpr std::chrono::seconds patience(2);
  constexpr std::chrono::milliseconds pause(10);
  asio::steady_timer timer(acceptor.get_executor());
  while (acceptor.is_open()) {
    // The pause avoids a busy loop, because accept fails at once when file descriptors run out.
    timer.expires_after(pause);
    co_await timer.async_wait();
    try {
      tcp::socket socket = co_await acceptor.async_accept();
      std::string request;
      co_await asio::async_read_until(socket, asio::dynamic_buffer(request, maxRequestBytes),
                                      "\r\n\r\n", asio::cancel_after(patience));
      const bool isGet = request.starts_with("GET ");
      const std::string body = isGet ? database.getMetrics() : "";
      const std::string response = fmt::format(
          "HTTP/1.1 {}\r\nContent-Type: text/plain; version=0.0.4\r\nContent-Length: "
          "{}\r\nConnection: close\r\n\r\n{}",
          isGet ? "200 OK" : "405 Method Not Allowed", body.size(), body);
      co_await asio::async_write(socket, asio::buffer(response), asio::cancel_after(patience));
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): only this client fails.
    }
  }
}

}  // namespace

void serveMetrics(tcp::acceptor& acceptor, const Database& database) {
  asio::co_spawn(acceptor.get_executor(), answerEach(acceptor, database), asio::detached);
}

}  // namespace bennu::server
