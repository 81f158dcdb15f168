#pragma once

#include <bennu/database.h>
#include <asio/ip/tcp.hpp>

namespace bennu::server {

// Answers each HTTP GET that `acceptor` takes with the database's metrics, on the acceptor's own
// thread.
void serveMetrics(asio::ip::tcp::acceptor& acceptor, const Database& database);

}  // namespace bennu::server
