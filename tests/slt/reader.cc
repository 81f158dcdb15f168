#include "slt/reader.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <istream>
#include <string_view>

namespace bennu::slt {
namespace {

// The lines of one record, before they are interpreted.
struct Block {
  int line = 0;
  std::vector<std::string> heading;  // The words of the heading.
  std::vector<std::string> sql;
  std::optional<std::vector<std::string>> expected;  // The lines that follow "----".
};

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char byte : text) {
    if (byte == separator) {
      parts.emplace_back();
    } else {
      parts.back() += byte;
    }
  }
  return parts;
}

std::vector<Block> readBlocks(std::istream& input) {
  std::vector<Block> blocks;
  bool inBlock = false;
  int number = 0;
  for (std::string line; std::getline(input, line);) {
    ++number;
    if (line.ends_with('\r')) line.pop_back();
    if (line.empty()) {
      inBlock = false;
    } else if (!inBlock) {
      inBlock = !line.starts_with('#');
      if (inBlock) blocks.push_back({.line = number, .heading = split(line, ' ')});
    } else if (Block& block = blocks.back(); block.expected) {
      block.expected->push_back(line);
    } else if (line == "----") {
      block.expected.emplace();
    } else {
      block.sql.push_back(line);
    }
  }
  return blocks;
}

void require(bool holds, const Block& block, const std::string& reason) {
  if (!holds) throw FormatError(block.line, reason);
}

template <typename Number>
Number parseNumber(const Block& block, const std::string& word) {
  Number number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  require(error == std::errc() && *end == '\0', block, word + " is not a number");
  return number;
}

Record::Action parseStatement(const Block& block) {
  require(!block.sql.empty() && !block.expected, block, "a statement takes SQL and no ----");
  const std::vector<std::string>& words = block.heading;
  if (words.size() == 2 && words[1] == "ok") return ExpectSuccess{};
  if (words.size() == 2 && words[1] == "error") return ExpectError{};
  if (words.size() == 3 && words[1] == "error") {
    return ExpectError{parseNumber<int>(block, words[2])};
  }
  require(words.size() == 3 && words[1] == "count", block, "expected ok, count N or error [CODE]");
  return ExpectSuccess{parseNumber<std::int64_t>(block, words[2])};
}

ExpectRows parseQuery(const Block& block) {
  require(!block.sql.empty() && block.expected, block, "a query takes SQL, then ----");
  const std::vector<std::string>& words = block.heading;
  const bool anyOrder = words.size() == 3 && words[2] == "rowsort";
  require(words.size() == 2 || anyOrder, block, "expected query TYPES [rowsort]");
  require(words[1].find_first_not_of("IRT") == std::string::npos, block, "types are I, R and T");

  ExpectRows query{.types = words[1], .anyOrder = anyOrder};
  for (const std::string& line : *block.expected) {
    query.rows.push_back(split(line, '\t'));
    require(query.rows.back().size() == query.types.size(), block,
            fmt::format("this row does not have {} values: {}", query.types.size(), line));
  }
  return query;
}

ExpectPlan parsePlan(const Block& block) {
  require(block.heading.size() == 1, block, "nothing may follow the word plan");
  require(!block.sql.empty() && block.expected && !block.expected->empty(), block,
          "a plan takes SQL, then ----, then what to look for");
  ExpectPlan plan;
  for (const std::string& line : *block.expected) {
    const bool present = line.starts_with("+ ");
    require(present || line.starts_with("- "), block, "expected + or - before: " + line);
    (present ? plan.present : plan.absent).push_back(line.substr(2));
  }
  return plan;
}

UseConnection parseConnection(const Block& block) {
  const std::vector<std::string>& words = block.heading;
  require(words.size() == 2 || words.size() == 3, block, "expected connection NAME [properties]");
  UseConnection connection{.name = words[1]};
  if (words.size() == 2) return connection;
  for (const std::string& property : split(words[2], ';')) {
    const std::size_t equals = property.find('=');
    require(equals != std::string::npos, block, "expected Key=Value, not " + property);
    connection.properties[property.substr(0, equals)] = property.substr(equals + 1);
  }
  return connection;
}

Record::Action parseAction(const Block& block) {
  const std::string& kind = block.heading.front();
  if (kind == "statement") return parseStatement(block);
  if (kind == "query") return parseQuery(block);
  if (kind == "plan") return parsePlan(block);
  require(kind == "connection" || kind == "reopen", block, "unknown record " + kind);
  require(block.sql.empty() && !block.expected, block, "a blank line must follow " + kind);
  if (kind == "connection") return parseConnection(block);
  require(block.heading.size() == 1, block, "nothing may follow the word reopen");
  return Reopen{};
}

}  // namespace

std::vector<Record> readRecords(std::istream& input) {
  std::vector<Record> records;
  for (const Block& block : readBlocks(input)) {
    records.push_back({.line = block.line,
                       .sql = fmt::to_string(fmt::join(block.sql, "\n")),
                       .action = parseAction(block)});
  }
  return records;
}

}  // namespace bennu::slt
