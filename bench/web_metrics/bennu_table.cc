#include "web_metrics/bennu_table.h"

#include "peers/bennu_sql.h"
#include "web_metrics/queries.h"

#include <chrono>
#include <string>

namespace bench::web_metrics {
namespace {

void bindKey(bennu::PreparedStatement& statement, const Key& key) {
  statement.setString(1, key.host);
  statement.setString(2, key.domain);
  statement.setString(3, key.feature);
  statement.setDate(4, bennu::Date(std::chrono::milliseconds(key.date)));
}

Values readValues(const bennu::ResultSet& results, int firstColumn) {
  return {.core = results.getLong(firstColumn),
          .db = results.getLong(firstColumn + 1),
          .activeVisitor = results.getInt(firstColumn + 2)};
}

std::int64_t readDate(const bennu::ResultSet& results, int column) {
  return results.getDate(column).time_since_epoch().count();
}

}  // namespace

bennu::Properties BennuTable::settings(const std::string& durability) {
  return {{"Durability", durability}};
}

BennuTable::BennuTable(const std::filesystem::path& directory, const bennu::Properties& properties)
    : connection_(bennu::DriverManager::getConnection("bennu:" + directory.string(), properties)),
      statement_(connection_.createStatement()) {}

void BennuTable::create() {
  execute(
      "CREATE TABLE web_stat (host CHAR(2) NOT NULL, domain VARCHAR NOT NULL, "
      "feature VARCHAR NOT NULL, date DATE NOT NULL, "
      "usage.core BIGINT, usage.db BIGINT, stats.active_visitor INTEGER "
      "CONSTRAINT pk PRIMARY KEY (host, domain, feature, date))");
}

void BennuTable::execute(std::string_view sql) { statement_.execute(sql); }

void BennuTable::copyFrom(const std::filesystem::path& csv) {
  connection_.setAutoCommit(true);
  execute("COPY web_stat FROM " + pathLiteral(csv));
  connection_.setAutoCommit(false);
}

Answer BennuTable::query(std::string_view sql) {
  bennu::ResultSet results = stream(sql);
  const bennu::ResultSetMetaData columns = results.getMetaData();
  Answer answer;
  while (results.next()) {
    AnswerRow& row = answer.emplace_back();
    for (int column = 1; column <= columns.getColumnCount(); ++column) {
      const bool isDate = columns.getColumnType(column) == bennu::Types::Date;
      row.push_back(isDate ? std::to_string(readDate(results, column)) : results.getString(column));
    }
  }
  return answer;
}

bennu::ResultSet BennuTable::stream(std::string_view sql) { return statement_.executeQuery(sql); }

void BennuTable::commit(std::span<const Row> rows) {
  bennu::PreparedStatement& statement =
      prepared(upsert_, "UPSERT INTO web_stat VALUES (?, ?, ?, ?, ?, ?, ?)");
  for (const Row& row : rows) {
    bindKey(statement, row.key);
    statement.setLong(5, row.values.core);
    statement.setLong(6, row.values.db);
    statement.setInt(7, row.values.activeVisitor);
    statement.executeUpdate();
  }
  connection_.commit();
}

void BennuTable::lookUp(const Key& key, Digest& digest) {
  bennu::PreparedStatement& statement = prepared(lookup_, lookupSql);
  bindKey(statement, key);
  bennu::ResultSet results = statement.executeQuery();
  if (results.next()) digest.add(key.date, readValues(results, 1));
}

void BennuTable::readRange(const Key& from, Digest& digest) {
  bennu::PreparedStatement& statement = prepared(range_, rangeSql);
  bindKey(statement, from);
  bennu::ResultSet results = statement.executeQuery();
  while (results.next()) digest.add(readDate(results, 1), readValues(results, 2));
}

Answer BennuTable::totals() { return query(totalsSql); }

bennu::PreparedStatement& BennuTable::prepared(std::optional<bennu::PreparedStatement>& slot,
                                               std::string_view sql) {
  if (!slot) slot = connection_.prepareStatement(sql);
  return *slot;
}

}  // namespace bench::web_metrics
