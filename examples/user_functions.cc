// Registers a function and an aggregate, and calls them from SQL.
#include <bennu/bennu.h>

#include <cstdlib>
#include <iostream>
#include <string>
#include <string_view>

namespace {

struct Product {
  double product = 1;

  void add(double value) { product *= value; }
  void merge(const Product& other) { product *= other.product; }
  [[nodiscard]] double finish() const { return product; }
};

}  // namespace

int main() try {
  bennu::Database db = bennu::Database::open("bennu::memory:");
  db.registerFunction("host_of",
                      [](std::string_view mail) { return mail.substr(mail.find('@') + 1); });
  db.registerAggregate<Product>("product");

  bennu::Connection conn = db.connect();
  const auto [host, growth] =
      *conn.query<std::string, double>(
               "SELECT host_of(mail), product(rate) FROM (VALUES ('a@example.org', 1.5), "
               "('b@example.org', 4)) t (mail, rate) GROUP BY 1")
           .begin();
  std::cout << host << ' ' << growth << '\n';
  return host == "example.org" && growth == 6 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const bennu::SQLException& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
