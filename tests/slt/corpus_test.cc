#include "slt/corpus.h"

#include <gtest/gtest.h>

#include <sstream>

namespace bennu::slt {
namespace {

TEST(Corpus, ChecksValuesAndDigestsAndHonoursGuards) {
  std::istringstream file(R"(hash-threshold 8

query IRT rowsort
VALUES (2.9, 1, ''), (-1.9, NULL, 'a')
----
-1
NULL
a
2
1.000
(empty)

query I valuesort label-1
VALUES (2), (1)
----
2 values hashing to 6ddb4095eb719e2a9f0a3f95677d24e0

onlyif mysql # a comment
statement ok
SELECT 1 DIV 2

statement error
SELECT 1 DIV 2

skipif mysql
query I nosort
SELECT 1
----
2
)");
  const CorpusOutcome outcome = runCorpusFile(file);
  EXPECT_EQ(outcome.records, 4);
  ASSERT_EQ(outcome.failures.size(), 1);
  EXPECT_EQ(outcome.failures[0].line, 26);
  EXPECT_EQ(outcome.failures[0].actual, "1");
}

}  // namespace
}  // namespace bennu::slt
