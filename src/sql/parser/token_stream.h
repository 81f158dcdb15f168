#pragma once

#include <SqlLexer.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/common/error.h"
#include "sql/parser/ast.h"
#include "sql/parser/syntax.h"

namespace bennu::parsing {

[[nodiscard]] Position positionOf(const antlr4::Token* token);

// Throws IllegalData unless `sql` is valid UTF-8. ANTLR's own check does not say where the fault
// is.
void requireUtf8(std::string_view sql);

void configure(grammar::SqlLexer& lexer, Syntax syntax);

// Holds the tokens of one statement. The constructor checks everything that can be checked without
// parsing: the size and nesting limits, stray characters and unclosed quotes.
class TokenStream {
 public:
  TokenStream(std::string_view sql, Syntax syntax);

  [[nodiscard]] Syntax syntax() const { return syntax_; }

  [[nodiscard]] antlr4::CommonTokenStream& tokens() { return tokens_; }
  [[nodiscard]] std::size_t parameterCount() const { return parameterCount_; }

  // Returns the zero-based index of the parameter that a BIND token stands for.
  [[nodiscard]] std::size_t bindIndex(const antlr4::Token* token) const;
  // Returns the hints that directly follow a keyword.
  [[nodiscard]] std::vector<ast::Hint> hintsAfter(const antlr4::Token* keyword);
  // Returns the source text of a rule. What only a PostgreSQL client may write is respelled, so
  // that the dialect alone decides what the text means.
  [[nodiscard]] std::string textOf(const antlr4::ParserRuleContext* rule);

 private:
  // Changes the type of a token whose meaning depends on the tokens before it.
  void classify(antlr4::Token* token);
  void check(const antlr4::Token* token);
  void numberBind(const antlr4::Token* token);

  Syntax syntax_;
  antlr4::ANTLRInputStream characters_;
  grammar::SqlLexer lexer_;
  antlr4::CommonTokenStream tokens_;
  int openBrackets_ = 0;
  int openCases_ = 0;
  std::vector<std::size_t> unnumberedBinds_;  // The token index of each ? parameter.
  std::size_t parameterCount_ = 0;
};

}  // namespace bennu::parsing
