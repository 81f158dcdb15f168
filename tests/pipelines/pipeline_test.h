#pragma once

#include <bennu/kafka.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/database_test.h"
#include "support/eventually.h"
#include "support/kafka_cluster.h"

namespace bennu::test {

// A fixture with pipelines enabled and autocommit on. Its tests call their pipeline P.
class PipelineTest : public DatabaseTest {
 protected:
  PipelineTest() {
    enableKafka();
    conn.setAutoCommit(true);
  }

  // Creates the pipeline from `cluster`. `options` follow those of the topic, and `rest` follows
  // the options.
  void consume(const KafkaCluster& cluster, std::string_view options, std::string_view rest) {
    conn.execute(
        fmt::format("CREATE PIPELINE p FROM KAFKA ({}{}) {}", cluster.options(), options, rest));
  }

  [[nodiscard]] std::string status(std::string_view columns) {
    return rows(fmt::format("SELECT {} FROM SYSTEM.PIPELINES", columns)).at(0);
  }

  [[nodiscard]] testing::AssertionResult reaches(std::string_view columns,
                                                 std::string_view expected) {
    if (eventually([&] { return status(columns) == expected; })) return testing::AssertionSuccess();
    return testing::AssertionFailure() << status("*");
  }

  void reopen() {
    conn.close();
    database.close();
    database = Database::open(directory.url() + ";AutoCommit=true");
    conn = database.connect();
  }

  TemporaryDirectory outside;
};

}  // namespace bennu::test
