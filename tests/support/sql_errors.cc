#include "support/sql_errors.h"

namespace bennu::test {

std::optional<SQLException> catchError(const std::function<void()>& action) {
  try {
    action();
  } catch (const SQLException& error) {
    return error;
  }
  return std::nullopt;
}

testing::AssertionResult isError(const std::optional<SQLException>& error,
                                 std::optional<int> code) {
  if (!error) return testing::AssertionFailure() << "nothing was thrown";
  if (code && error->getErrorCode() != *code) {
    return testing::AssertionFailure() << "expected error " << *code << ", got " << error->what();
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult errorSays(const std::optional<SQLException>& error,
                                   std::string_view text) {
  if (!error) return isError(error);
  if (std::string_view(error->what()).find(text) == std::string_view::npos) {
    return testing::AssertionFailure() << "expected \"" << text << "\" in " << error->what();
  }
  return testing::AssertionSuccess();
}

}  // namespace bennu::test
