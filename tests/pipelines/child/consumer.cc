// Usage: consumer URL
// Opens a database, says when its one pipeline is in mid-stream, and waits to be killed.
#include <bennu/bennu.h>
#include <bennu/kafka.h>

#include <chrono>
#include <iostream>
#include <thread>

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  bennu::enableKafka();
  bennu::Connection conn = bennu::DriverManager::getConnection(argv[1]);
  const auto progress = [&] {
    bennu::ResultSet row =
        conn.createStatement().executeQuery("SELECT messages FROM SYSTEM.PIPELINES");
    return row.next() ? row.getLong(1) : 0;
  };
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  for (const std::int64_t first = progress(); progress() == first;) {
    if (std::chrono::steady_clock::now() > deadline) return 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  std::cout << "consuming\n" << std::flush;
  std::this_thread::sleep_until(deadline);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
