#pragma once

#include <SqlLexer.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/common/error.h"
#include "sql/parser/ast.h"

namespace bennu::parsing {

[[nodiscard]] Position positionOf(const antlr4::Token* token);

// Throws unless `sql` is UTF-8. ANTLR's own check says nothing of where the fault is.
void requireUtf8(std::string_view sql);

// The tokens of one statement. Making it checks all that can be checked without parsing: the
// limits, stray characters and unclosed quotes.
class TokenStream {
 public:
  explicit TokenStream(std::string_view sql);

  [[nodiscard]] antlr4::CommonTokenStream& tokens() { return tokens_; }
  [[nodiscard]] std::size_t parameterCount() const { return parameterCount_; }

  // The index, from 0, of the bind that a BIND token stands for.
  [[nodiscard]] std::size_t bindIndex(const antlr4::Token* token) const;
  // The hints straight after a keyword.
  [[nodiscard]] std::vector<ast::Hint> hintsAfter(const antlr4::Token* keyword);
  // The text of a rule as it was written.
  [[nodiscard]] std::string textOf(const antlr4::ParserRuleContext* rule);

 private:
  void check(const antlr4::Token* token);
  void numberBind(const antlr4::Token* token);

  antlr4::ANTLRInputStream characters_;
  grammar::SqlLexer lexer_;
  antlr4::CommonTokenStream tokens_;
  int openBrackets_ = 0;
  int openCases_ = 0;
  std::vector<std::size_t> unnumberedBinds_;  // The token index of each ?.
  std::size_t parameterCount_ = 0;
};

}  // namespace bennu::parsing
