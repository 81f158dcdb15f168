// Assertions on the SQLException that an expression throws.
#pragma once

#include <bennu/sql_exception.h>
#include <gtest/gtest.h>

#include <functional>
#include <optional>

namespace bennu::test {

// Runs `action`, and returns the SQLException that it threw, if any.
[[nodiscard]] std::optional<SQLException> catchError(const std::function<void()>& action);

// Succeeds if there is an error, and it has `code` if that is given.
[[nodiscard]] testing::AssertionResult isError(const std::optional<SQLException>& error,
                                               std::optional<int> code = std::nullopt);

// Succeeds if there is an error whose message contains `text`.
[[nodiscard]] testing::AssertionResult errorSays(const std::optional<SQLException>& error,
                                                 std::string_view text);

}  // namespace bennu::test

#define SQL_ERROR_OF(...) ::bennu::test::catchError([&] { static_cast<void>(__VA_ARGS__); })

#define EXPECT_SQL_ERROR(code, ...) \
  EXPECT_TRUE(::bennu::test::isError(SQL_ERROR_OF(__VA_ARGS__), code))

#define EXPECT_SQL_ERROR_SAYS(text, ...) \
  EXPECT_TRUE(::bennu::test::errorSays(SQL_ERROR_OF(__VA_ARGS__), text))

// Use this for failures whose error code is not part of the contract.
#define EXPECT_ANY_SQL_ERROR(...) EXPECT_TRUE(::bennu::test::isError(SQL_ERROR_OF(__VA_ARGS__)))
