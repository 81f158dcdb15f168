#pragma once

#include <SqlParser.h>

#include <string>

namespace bennu::parsing {

// Stops the parse at its first error, and throws 601 with what could have stood there.
class StopAtFirstError final : public antlr4::DefaultErrorStrategy {
 public:
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override;
  antlr4::Token* recoverInline(antlr4::Parser* parser) override;
  void sync(antlr4::Parser* parser) override;

 private:
  // What the optional parts skipped just before the current token could have started with.
  antlr4::misc::IntervalSet skipped_;
  const antlr4::Token* skippedAt_ = nullptr;

  [[noreturn]] void stop(antlr4::Parser* parser, const antlr4::Token* found,
                         antlr4::misc::IntervalSet expected) const;
};

}  // namespace bennu::parsing
