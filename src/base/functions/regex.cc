#include "base/functions/regex.h"

#include "base/common/error.h"
#include "base/common/postgres_states.h"

namespace bennu {
namespace {

// Returns whether a pattern has RE2's \C, which matches one byte and so could split a character.
bool matchesSingleBytes(std::string_view pattern) {
  static const LazyRE2 byteEscape = {R"((?s)(?:[^\\]|\\Q(?:[^\\]|\\+[^\\E])*\\+E|\\[^CQ])*\\C.*)"};
  return RE2::FullMatch(pattern, *byteEscape);
}

RE2::Options optionsFor(bool isLongest) {
  RE2::Options options(RE2::Quiet);
  options.set_longest_match(isLongest);
  return options;
}

}  // namespace

Regex::Regex(Text pattern, bool isLongest)
    : compiled_(std::make_shared<const RE2>(pattern, optionsFor(isLongest))) {
  if (matchesSingleBytes(pattern))
    fail(ErrorCode::IllegalData, "'{}' has \\C, which could match half a character. Use a dot.",
         text::excerpt(pattern));
  if (compiled_->ok()) return;
  failAs(states::invalidRegularExpression, {}, ErrorCode::IllegalData,
         "'{}' is not a regular expression: {}.", text::excerpt(pattern),
         text::excerpt(compiled_->error()));
}

}  // namespace bennu
