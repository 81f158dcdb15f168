#include "slt/corpus.h"

#include <bennu/bennu.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace bennu::slt {
namespace {

using Lines = std::vector<std::string>;

struct CorpusRecord {
  int line = 0;
  Lines heading;
  std::string sql;
  Lines expected;
  bool isSkipped = false;
};

Lines wordsOf(const std::string& line) {
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

// Reads the next record. Returns false at the end of the file.
bool readRecord(std::istream& input, int& lineNumber, CorpusRecord& record) {
  record = {};
  bool isInResult = false;
  for (std::string line; std::getline(input, line);) {
    ++lineNumber;
    if (line.ends_with('\r')) line.pop_back();
    if (!record.heading.empty()) {
      if (line.empty()) break;
      if (isInResult) record.expected.push_back(line);
      isInResult |= line == "----";
      if (!isInResult) record.sql += line + '\n';
      continue;
    }

    const Lines words = wordsOf(line);
    if (words.empty() || line.starts_with('#')) continue;
    if (words[0] == "skipif" || words[0] == "onlyif") {
      record.isSkipped |= (words.at(1) == "postgresql") == (words[0] == "skipif");
      continue;
    }
    record.heading = words;
    record.line = lineNumber;
    if (words[0] == "hash-threshold" || words[0] == "halt") break;
  }
  return !record.heading.empty();
}

std::string show(const ResultSet& results, int column, char letter, int type) {
  if (results.isNull(column)) return "NULL";
  std::string text = results.getString(column);
  if (letter == 'T') return text.empty() ? "(empty)" : text;

  const bool isText = type == Types::Varchar || type == Types::Char;
  double number = isText ? std::strtod(text.c_str(), nullptr) : 0;
  if (!isText)
    number = type == Types::Boolean ? results.getBoolean(column) : results.getDouble(column);
  if (letter == 'R') return fmt::format("{:.3f}", number);
  return type == Types::BigInt ? text : std::to_string(static_cast<std::int64_t>(number));
}

Lines valuesOf(ResultSet results, const std::string& letters, const std::string& order) {
  const ResultSetMetaData columns = results.getMetaData();
  if (std::cmp_not_equal(columns.getColumnCount(), letters.size()))
    return {"another number of columns"};
  std::vector<Lines> rows;
  while (results.next()) {
    Lines& row = rows.emplace_back();
    for (int i = 1; i <= columns.getColumnCount(); ++i)
      row.push_back(show(results, i, letters[i - 1], columns.getColumnType(i)));
  }
  if (order == "rowsort") std::ranges::sort(rows);

  Lines values;
  for (const Lines& row : rows) values.insert(values.end(), row.begin(), row.end());
  if (order == "valuesort") std::ranges::sort(values);
  return values;
}

std::string digestOf(const Lines& values) {
  std::string text;
  for (const std::string& value : values) text.append(value).push_back('\n');
  std::array<unsigned char, 16> digest{};
  EVP_Q_digest(nullptr, "MD5", nullptr, text.data(), text.size(), digest.data(), nullptr);
  return fmt::format("{} values hashing to {:02x}", values.size(), fmt::join(digest, ""));
}

// Runs a record, and returns the outcome in the same form as the record's expected result.
Lines outcomeOf(Statement& statement, const CorpusRecord& record) {
  const bool isQuery = record.heading[0] == "query";
  try {
    if (!isQuery) {
      statement.execute(record.sql);
      return {"ok"};
    }
    const Lines values = valuesOf(statement.executeQuery(record.sql), record.heading.at(1),
                                  record.heading.size() > 2 ? record.heading[2] : "nosort");
    const bool isHashed = record.expected.size() == 1 &&
                          record.expected[0].find(" values hashing to ") != std::string::npos;
    return isHashed ? Lines{digestOf(values)} : values;
  } catch (const SQLException& error) {
    return {record.heading.at(1) == "error" ? "error" : error.what()};
  }
}

}  // namespace

CorpusOutcome runCorpusFile(std::istream& input) {
  Connection connection = DriverManager::getConnection("bennu::memory:;AutoCommit=true");
  Statement statement = connection.createStatement();
  CorpusOutcome outcome;
  CorpusRecord record;
  for (int line = 0; readRecord(input, line, record);) {
    const std::string& kind = record.heading[0];
    if (record.isSkipped || kind == "hash-threshold") continue;
    if (kind == "halt") break;
    if (kind != "query" && kind != "statement")
      throw std::runtime_error(fmt::format("line {} starts no record", record.line));

    ++outcome.records;
    const Lines expected = kind == "query" ? record.expected : Lines{record.heading.at(1)};
    if (const Lines actual = outcomeOf(statement, record); actual != expected) {
      outcome.failures.push_back({record.line, record.sql, fmt::to_string(fmt::join(expected, " ")),
                                  fmt::to_string(fmt::join(actual, " "))});
    }
  }
  return outcome;
}

}  // namespace bennu::slt
