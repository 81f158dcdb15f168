#pragma once

#include <SqlParser.h>

#include <string>

namespace bennu::parsing {

// An ANTLR error strategy that stops the parse at the first error. It throws Syntax, with a list of
// the tokens that were expected there.
class StopAtFirstError final : public antlr4::DefaultErrorStrategy {
 public:
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override;
  antlr4::Token* recoverInline(antlr4::Parser* parser) override;
  void sync(antlr4::Parser* parser) override;

 private:
  // The tokens that could have started the optional parts skipped just before `skippedAt_`.
  antlr4::misc::IntervalSet skipped_;
  const antlr4::Token* skippedAt_ = nullptr;

  [[noreturn]] void stop(antlr4::Parser* parser, const antlr4::Token* found,
                         antlr4::misc::IntervalSet expected) const;
};

}  // namespace bennu::parsing
