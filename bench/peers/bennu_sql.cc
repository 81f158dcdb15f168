#include "peers/bennu_sql.h"

#include <fmt/format.h>

#include <stdexcept>

namespace bench {

bennu::Connection connect(const std::filesystem::path& directory) {
  return bennu::DriverManager::getConnection("bennu:" + directory.string(),
                                             {{"Durability", "process"}, {"AutoCommit", "true"}});
}

Answer answerOf(bennu::ResultSet results) {
  const int columns = results.getMetaData().getColumnCount();
  Answer answer;
  while (results.next()) {
    AnswerRow& row = answer.emplace_back();
    for (int column = 1; column <= columns; ++column) row.push_back(results.getString(column));
  }
  return answer;
}

std::string pathLiteral(const std::filesystem::path& path) {
  std::string literal = "'";
  for (const char character : path.string()) {
    if (character == '\\') throw std::invalid_argument("The data's path may hold no backslash.");
    literal.append(character == '\'' ? 2 : 1, character);
  }
  return literal + "'";
}

std::string numbersSql(std::int64_t rows) {
  std::string numbers = "SELECT d AS n FROM digits";
  for (std::int64_t made = 10; made < rows; made *= 10) {
    numbers = fmt::format("SELECT n + d * {0} AS n FROM ({1}) x, digits WHERE d * {0} < {2}", made,
                          numbers, rows);
  }
  return fmt::format(
      "SELECT n, n * 48271 % 2147483647 * 16807 % 2147483647 AS h FROM ({}) x WHERE n < {}",
      numbers, rows);
}

}  // namespace bench
