#include "interfaces/server/copy_command.h"

#include <absl/strings/ascii.h>

#include "interfaces/server/errors.h"

namespace bennu::server {

std::optional<CopyCommand> CopyCommand::read(std::span<const Token> tokens) {
  TokenReader next(tokens);
  for (int depth = 0; !next.isAtEnd() && (depth > 0 || !next.peek().isOneOf({"FROM", "TO"}));) {
    const Token token = next.take();
    depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
  }
  CopyCommand copy{.isLoad = next.take().is("FROM")};
  if (!next.take().isOneOf({"STDIN", "STDOUT"})) return std::nullopt;
  next.accept({"WITH"});
  copy.hasBrackets = next.peek().is("(") && tokens.back().is(")");

  while (!next.isAtEnd()) {
    const Token option = next.take();
    if (option.kind == Token::Kind::Word) copy.words.insert(absl::AsciiStrToUpper(option.text));
    next.accept({"AS"});
    const std::string value = next.peek().value();
    if (option.is("FORMAT")) copy.words.insert(absl::AsciiStrToUpper(value));
    if (option.is("DELIMITER") && !value.empty()) copy.delimiter = value.front();
    if (option.is("QUOTE") && !value.empty()) copy.quote = value.front();
  }
  if (copy.words.contains("BINARY") || copy.words.contains("PARQUET"))
    refuse(states::notSupported, "COPY through a connection takes the formats text and csv.");
  copy.isCsv = copy.words.contains("CSV") || copy.words.contains("TSV");
  if (copy.words.contains("CSV") && !copy.words.contains("DELIMITER")) copy.delimiter = ',';
  return copy;
}

void CopyCommand::addDefaults(std::string& sql) const {
  if (hasBrackets) sql.pop_back();
  const auto add = [&](const std::string& option, std::string_view value) {
    if (!words.contains(option))
      sql += fmt::format("{} {} {}", hasBrackets ? "," : "", option, engineLiteral(value));
  };
  if (!isCsv) add("FORMAT", "text");
  add("HEADER", "false");
  add("DELIMITER", {&delimiter, 1});
  add("BINARY_ENCODING", "hex");
  add("POSTGRES", "true");
  if (hasBrackets) sql += ')';
}

}  // namespace bennu::server
