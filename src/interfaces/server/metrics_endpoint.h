#pragma once

#include <bennu/database.h>
#include <asio/ip/tcp.hpp>

namespace bennu::server {

// Answers each HTTP GET on `acceptor` with the database's metrics. The work runs on the thread of
// the acceptor's executor.
void serveMetrics(asio::ip::tcp::acceptor& acceptor, const Database& database);

}  // namespace bennu::server
