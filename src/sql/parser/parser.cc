#include "sql/parser/parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/common/stack_guard.h"
#include "base/common/text.h"
#include "sql/parser/ast_builder.h"
#include "sql/parser/syntax_error.h"

namespace bennu {
namespace {

using parsing::Rule;

// A parser that throws before deeply nested input can overflow the stack.
class GuardedParser final : public grammar::SqlParser {
 public:
  using SqlParser::SqlParser;

  void enterRule(antlr4::ParserRuleContext* rule, std::size_t state, std::size_t index) override {
    checkStackDepth();
    SqlParser::enterRule(rule, state, index);
  }
};

// Throws NotSupported for the Phoenix statements that only make sense on HBase or the JVM, which
// are recognised by their first words.
void refuseIfTiedToHBase(antlr4::CommonTokenStream& tokens) {
  constexpr auto openings =
      std::to_array<std::string_view>({"GRANT", "REVOKE", "TRACE", "ALTER SESSION", "ADD JARS",
                                       "LIST JARS", "DELETE JAR", "EXECUTE UPGRADE"});
  const std::string first = text::toUpperAscii(tokens.LT(1)->getText());
  const std::string firstTwo = first + ' ' + text::toUpperAscii(tokens.LT(2)->getText());
  for (const std::string_view opening : openings) {
    if (opening != first && opening != firstTwo) continue;
    failAt(parsing::positionOf(tokens.LT(1)), ErrorCode::NotSupported,
           "{} belongs to HBase or the JVM, and Bennu does not offer it.", opening);
  }
}

// Parses in two stages. ANTLR's fast SLL prediction handles nearly every valid statement. If it
// fails, full LL prediction either parses the statement or finds the position of the error.
Rule::InputContext* parseInput(grammar::SqlParser& parser) {
  auto* predictor = parser.getInterpreter<antlr4::atn::ParserATNSimulator>();
  parser.removeErrorListeners();
  parser.setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
  predictor->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  try {
    return parser.input();
  } catch (const antlr4::ParseCancellationException&) {
    parser.reset();
  }
  refuseIfTiedToHBase(dynamic_cast<antlr4::CommonTokenStream&>(*parser.getTokenStream()));
  parser.setErrorHandler(std::make_shared<parsing::StopAtFirstError>());
  predictor->setPredictionMode(antlr4::atn::PredictionMode::LL);
  return parser.input();
}

}  // namespace

ast::Statement parseStatement(std::string_view sql) {
  parsing::TokenStream tokens(sql);
  GuardedParser parser(&tokens.tokens());
  Rule::InputContext* input = parseInput(parser);
  parsing::AstBuilder builder(tokens);
  return {builder.build(input->statement()), tokens.parameterCount(), builder.hasLocking()};
}

ast::Expression parseExpression(std::string_view sql) {
  parsing::TokenStream tokens(sql);
  GuardedParser parser(&tokens.tokens());
  parser.removeErrorListeners();
  parser.setErrorHandler(std::make_shared<parsing::StopAtFirstError>());
  return parsing::AstBuilder(tokens).build(parser.loneExpression());
}

bool isReservedWord(std::string_view word) {
  antlr4::ANTLRInputStream characters(word);
  grammar::SqlLexer lexer(&characters);
  return lexer.nextToken()->getType() < grammar::SqlLexer::CROSS;
}

std::string formatName(std::string_view name) {
  const auto isNamePart = [](unsigned char byte) {
    return absl::ascii_isupper(byte) || absl::ascii_isdigit(byte) || byte == '_';
  };
  const bool isPlain = !name.empty() && absl::ascii_isupper(name.front()) &&
                       std::ranges::all_of(name, isNamePart) && !isReservedWord(name);
  return isPlain ? std::string(name) : '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
}

std::string renameColumnsIn(std::string_view expression,
                            const std::function<std::string(const ast::ColumnName&)>& spell) {
  parsing::TokenStream tokens(expression);
  GuardedParser parser(&tokens.tokens());
  parser.removeErrorListeners();
  parser.setErrorHandler(std::make_shared<parsing::StopAtFirstError>());

  std::string renamed;
  std::size_t copied = 0;  // This counts characters, not bytes.
  const auto copyUpTo = [&](std::size_t end) {
    renamed += text::firstCharacters(expression, end)
                   .substr(text::firstCharacters(expression, copied).size());
  };
  for (auto* found :
       antlr4::tree::Trees::findAllRuleNodes(parser.loneExpression(), Rule::RuleColumnName)) {
    auto* name = dynamic_cast<Rule::ColumnNameContext*>(found);
    copyUpTo(name->start->getStartIndex());
    renamed += spell(parsing::AstBuilder::build(name));
    copied = name->stop->getStopIndex() + 1;
  }
  copyUpTo(expression.size());
  return renamed;
}

std::string foldName(std::string_view spelling) {
  const bool isQuoted =
      spelling.size() >= 2 && spelling.starts_with('"') && spelling.ends_with('"');
  if (!isQuoted) return text::toUpper(spelling);
  return absl::StrReplaceAll(spelling.substr(1, spelling.size() - 2), {{"\"\"", "\""}});
}

}  // namespace bennu
