// Loads CSV text from a stream, and exports a report to the standard output. This program must be
// linked with bennu::files.
#include <bennu/bennu.h>
#include <bennu/files.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>
#include <sstream>
#include <string_view>

int main() try {
  bennu::enableFiles();
  bennu::Connection conn = bennu::DriverManager::getConnection("bennu::memory:;AutoCommit=true");
  conn.execute(
      "CREATE TABLE visit (site VARCHAR, seen DATE, hits BIGINT, PRIMARY KEY (site, seen))");

  // To load a file instead, use COPY visit FROM 'visit.csv'.
  std::istringstream csv("Hits;Site;Seen\n42;example.org;1 Mar 2024\n17;example.org;2 Mar 2024\n");
  bennu::Statement copy = conn.createStatement();
  copy.setCopyInput([&](std::span<char> buffer) {
    return static_cast<std::size_t>(csv.read(buffer.data(), std::ssize(buffer)).gcount());
  });
  const std::int64_t loaded = copy.executeUpdate("COPY visit FROM STDIN");

  copy.setCopyOutput([](std::string_view bytes) { std::cout << bytes; });
  const std::int64_t exported = copy.executeUpdate(
      "COPY (SELECT site, SUM(hits) AS total FROM visit GROUP BY site) TO STDOUT");

  return loaded == 2 && exported == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
