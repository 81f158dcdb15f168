#include "sql/parser/parser.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <memory>
#include <set>

#include "base/common/stack_guard.h"
#include "base/common/text.h"
#include "base/schema/postgres_names.h"
#include "base/types/postgres_text.h"
#include "sql/parser/ast_builder.h"
#include "sql/parser/syntax_error.h"
#include "sql/parser/unsupported.h"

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

// Parses in two stages. ANTLR's fast SLL prediction handles nearly every valid statement. If it
// fails, full LL prediction either parses the statement or finds the position of the error.
Rule::InputContext* parseInput(grammar::SqlParser& parser, parsing::TokenStream& tokens) {
  auto* predictor = parser.getInterpreter<antlr4::atn::ParserATNSimulator>();
  parser.removeErrorListeners();
  parser.setErrorHandler(std::make_shared<antlr4::BailErrorStrategy>());
  predictor->setPredictionMode(antlr4::atn::PredictionMode::SLL);
  try {
    return parser.input();
  } catch (const antlr4::ParseCancellationException&) {
    parser.reset();
  }
  parsing::refuseUnsupported(tokens);
  parser.setErrorHandler(std::make_shared<parsing::StopAtFirstError>());
  predictor->setPredictionMode(antlr4::atn::PredictionMode::LL);
  return parser.input();
}

// A parser for a piece of a statement, such as a stored expression.
struct PieceParser {
  PieceParser(std::string_view sql, Dialect dialect) : tokens(sql, dialect) {
    parser.removeErrorListeners();
    parser.setErrorHandler(std::make_shared<parsing::StopAtFirstError>());
  }

  parsing::TokenStream tokens;
  GuardedParser parser{&tokens.tokens()};
  parsing::AstBuilder builder{tokens};
};

// Copies text with some of its parts replaced, from left to right. Positions count characters.
class TextEdit {
 public:
  explicit TextEdit(std::string_view text) : rest_(text) {}

  void replace(std::size_t start, std::size_t end, std::string_view replacement) {
    edited_.append(takeBytes(rest_, text::firstCharacters(rest_, start - position_).size()))
        .append(replacement);
    rest_.remove_prefix(text::firstCharacters(rest_, end - start).size());
    position_ = end;
  }

  [[nodiscard]] std::string finish() const { return edited_ + std::string(rest_); }

 private:
  std::string_view rest_;
  std::size_t position_ = 0;
  std::string edited_;
};

template <typename Context>
std::vector<Context*> findAll(antlr4::tree::ParseTree* tree, std::size_t rule) {
  std::vector<Context*> found;
  for (auto* node : antlr4::tree::Trees::findAllRuleNodes(tree, rule))
    found.push_back(dynamic_cast<Context*>(node));
  return found;
}

}  // namespace

ast::Statement parseStatement(std::string_view sql, Syntax syntax) {
  parsing::TokenStream tokens(sql, syntax);
  GuardedParser parser(&tokens.tokens());
  Rule::StatementContext* rule = parseInput(parser, tokens)->statement();
  parsing::AstBuilder builder(tokens);
  ast::Statement statement{builder.build(rule), tokens.parameterCount(), builder.hasLocking(),
                           builder.tagOf(rule)};
  // The parameters in PREPARE belong to the statement that it prepares.
  if (std::holds_alternative<ast::Prepare>(statement.node)) statement.parameterCount = 0;
  return statement;
}

ast::Expression parseExpression(std::string_view sql, Dialect dialect) {
  PieceParser piece(sql, dialect);
  return piece.builder.build(piece.parser.loneExpression());
}

DataType parseType(std::string_view sql, Dialect dialect) {
  PieceParser piece(sql, dialect);
  return piece.builder.build(piece.parser.loneType()->type());
}

bool isReservedWord(std::string_view word) {
  antlr4::ANTLRInputStream characters(word);
  grammar::SqlLexer lexer(&characters);
  return lexer.nextToken()->getType() < grammar::SqlLexer::CROSS;
}

std::string formatName(std::string_view name, Dialect dialect) {
  if (dialect == Dialect::Postgres) return postgres::quoteIdentifier(postgres::swapCase(name));
  const auto isNamePart = [](unsigned char byte) {
    return absl::ascii_isupper(byte) || absl::ascii_isdigit(byte) || byte == '_';
  };
  const bool isPlain = !name.empty() && absl::ascii_isupper(name.front()) &&
                       std::ranges::all_of(name, isNamePart) && !isReservedWord(name);
  return isPlain ? std::string(name) : '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
}

std::string renameColumnsIn(std::string_view expression, Dialect dialect,
                            const std::function<std::string(const ast::ColumnName&)>& spell) {
  PieceParser piece(expression, dialect);
  TextEdit edit(expression);
  for (auto* name :
       findAll<Rule::ColumnNameContext>(piece.parser.loneExpression(), Rule::RuleColumnName)) {
    const std::string spelling = spell(piece.builder.build(name));
    if (!spelling.empty())
      edit.replace(name->start->getStartIndex(), name->stop->getStopIndex() + 1, spelling);
  }
  return edit.finish();
}

std::string qualifyTablesIn(std::string_view query, Dialect dialect,
                            const std::function<std::string(const ast::TableName&)>& qualifierOf) {
  PieceParser piece(query, dialect);
  Rule::InputContext* input = piece.parser.input();
  std::set<std::string> commonTables;
  for (auto* table : findAll<Rule::CommonTableContext>(input, Rule::RuleCommonTable))
    commonTables.insert(foldName(table->start->getText(), dialect));
  TextEdit edit(query);
  for (auto* source : findAll<Rule::SourceContext>(input, Rule::RuleSource)) {
    Rule::TableNameContext* written =
        source->tableReference() ? source->tableReference()->tableName() : source->tableName();
    if (!written || written->DOT() || (source->tableName() && source->OPEN(0))) continue;
    const ast::TableName name = piece.builder.build(written);
    const std::size_t start = written->start->getStartIndex();
    if (!commonTables.contains(name.name.text)) edit.replace(start, start, qualifierOf(name));
  }
  return edit.finish();
}

std::string foldName(std::string_view spelling, Dialect dialect) {
  const bool isQuoted =
      spelling.size() >= 2 && spelling.starts_with('"') && spelling.ends_with('"');
  if (!isQuoted) return text::toUpper(spelling);
  const std::string name =
      absl::StrReplaceAll(spelling.substr(1, spelling.size() - 2), {{"\"\"", "\""}});
  return dialect == Dialect::Postgres ? postgres::swapCase(name) : name;
}

}  // namespace bennu
