#include <bennu/script.h>

#include <algorithm>
#include <optional>

#include "base/common/text.h"
#include "sql/parser/parser.h"
#include "sql/parser/token_stream.h"

namespace bennu {
namespace {

// Converts ANTLR's character indexes to byte offsets. The indexes must not decrease between calls.
class ByteOffsets {
 public:
  explicit ByteOffsets(std::string_view text) : text_(text) {}

  std::size_t ofCharacter(std::size_t character) {
    offset_ += text::firstCharacters(text_.substr(offset_), character - character_).size();
    character_ = character;
    return offset_;
  }

 private:
  std::string_view text_;
  std::size_t character_ = 0;
  std::size_t offset_ = 0;
};

}  // namespace

std::vector<ScriptStatement> splitScript(std::string_view script, Dialect dialect) {
  return splitStatements(script, dialect);
}

std::vector<ScriptStatement> splitStatements(std::string_view script, Syntax syntax) {
  using grammar::SqlLexer;
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (script.starts_with(byteOrderMark)) script.remove_prefix(byteOrderMark.size());
  parsing::requireUtf8(script);
  antlr4::ANTLRInputStream characters(script);
  SqlLexer lexer(&characters);
  parsing::configure(lexer, syntax);

  std::vector<ScriptStatement> statements;
  ByteOffsets offsets(script);
  std::optional<std::size_t> start;
  for (auto token = lexer.nextToken(); token->getType() != antlr4::Token::EOF;
       token = lexer.nextToken()) {
    if (token->getType() == SqlLexer::SEMICOLON) {
      const std::size_t end = offsets.ofCharacter(token->getStartIndex());
      if (start) {
        statements.back().sql = script.substr(*start, end - *start);
        statements.back().isEnded = true;
      }
      start.reset();
    } else if (!start && token->getType() != SqlLexer::HINT) {
      start = offsets.ofCharacter(token->getStartIndex());
      const Position at = parsing::positionOf(token.get());
      statements.push_back({script.substr(*start), at.line, at.column});
    }
    if (token->getType() == SqlLexer::UNCLOSED) break;
  }
  return statements;
}

std::vector<std::string> sqlKeywords() {
  antlr4::ANTLRInputStream nothing;
  const grammar::SqlLexer lexer(&nothing);
  const antlr4::dfa::Vocabulary& vocabulary = lexer.getVocabulary();
  std::vector<std::string> words;
  for (std::size_t type = 1; type <= vocabulary.getMaxTokenType(); ++type) {
    const std::string_view literal =
        text::trimRight(text::trimLeft(vocabulary.getLiteralName(type), "'"), "'");
    if (!literal.empty() && literal.front() >= 'A' && literal.front() <= 'Z')
      words.emplace_back(literal);
  }
  std::ranges::sort(words);
  return words;
}

}  // namespace bennu
