#include "slt/client.h"

namespace bennu::slt {
namespace {

class LibraryClient final : public Client {
 public:
  explicit LibraryClient(Connection connection) : connection_(std::move(connection)) {}

  Answer run(const std::string& sql) override try {
    Statement statement = connection_.createStatement();
    Answer answer;
    if (statement.execute(sql)) readRows(statement.getResultSet(), answer);
    answer.updateCount = statement.getUpdateCount();
    return answer;
  } catch (const SQLException& error) {
    throw Refusal(error.getErrorCode(), error.what());
  }

 private:
  static void readRows(ResultSet results, Answer& answer) {
    answer.columnCount = results.getMetaData().getColumnCount();
    while (results.next()) {
      Row& row = answer.rows.emplace_back();
      for (int column = 1; column <= answer.columnCount; ++column) {
        const std::string text = results.getString(column);
        row.push_back(cellOf(text, results.wasNull()));
      }
    }
  }

  Connection connection_;
};

}  // namespace

std::unique_ptr<Client> libraryClient(Connection connection) {
  return std::make_unique<LibraryClient>(std::move(connection));
}

}  // namespace bennu::slt
