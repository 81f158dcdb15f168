// Tests pipelines through a gateway that has TLS and SASL.
#include "pipelines/gateway.h"
#include "pipelines/pipeline_test.h"

#include <fstream>
#include <iterator>

#include "support/child_process.h"

namespace bennu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class SecurePipelines : public PipelineTest {
 protected:
  static constexpr std::string_view password = "correct-horse-battery";

  void SetUp() override {
    ASSERT_EQ(ChildProcess({BENNU_OPENSSL, "req", "-x509", "-newkey", "ec", "-pkeyopt",
                            "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=127.0.0.1",
                            "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", pathOf("key"),
                            "-out", pathOf("certificate")})
                  .finish()
                  .status,
              0);
    given("CREATE TABLE t (n BIGINT)");
    kafka.sendAll({"1", "2"});
    gateway.emplace(kafka, pathOf("certificate"), pathOf("key"), std::string(password));
    std::ofstream(pathOf("password")) << password << "\r\n";
  }

  [[nodiscard]] std::string pathOf(std::string_view name) const { return outside.path() / name; }

  void consumeSecurely(bool trustsCertificate) {
    conn.execute(
        fmt::format("CREATE PIPELINE p FROM KAFKA (BROKERS '{}', TOPIC 'events', FORMAT CSV, USER "
                    "'ada', PASSWORD_FILE '{}'{}) INTO t",
                    gateway->brokers(), pathOf("password"),
                    trustsCertificate ? ", CA_FILE '" + pathOf("certificate") + '\'' : ""));
  }

  KafkaCluster kafka;
  std::optional<Gateway> gateway;
};

TEST_F(SecurePipelines, UseTlsAndSaslAndKeepNoSecret) {
  consumeSecurely(/*trustsCertificate=*/true);
  ASSERT_TRUE(reaches("messages", "2"));
  EXPECT_FALSE(gateway->hasSeenUncommittedReads());
  EXPECT_THAT(status("*"), Not(HasSubstr(password)));
  conn.close();
  database.close();
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory.path())) {
    if (!entry.is_regular_file()) continue;
    std::ifstream file(entry.path());
    EXPECT_EQ(std::string(std::istreambuf_iterator<char>(file), {}).find(password),
              std::string::npos)
        << entry;
  }
}

TEST_F(SecurePipelines, RefuseABrokerThatIsNotTrusted) {
  consumeSecurely(/*trustsCertificate=*/false);
  EXPECT_TRUE(reaches("state, messages, last_error LIKE '%certificate%'", "WAITING|0|true"));
}

TEST_F(SecurePipelines, ReadAChangedPasswordByThemselves) {
  std::ofstream(pathOf("password")) << "wrong-staple";
  consumeSecurely(/*trustsCertificate=*/true);
  ASSERT_TRUE(reaches("state, last_error LIKE '%SASL authentication%'", "WAITING|true"));
  EXPECT_THAT(status("last_error"), Not(HasSubstr("staple")));
  std::ofstream(pathOf("password")) << password;
  EXPECT_TRUE(reaches("messages", "2"));
}

// The mock broker cannot add a partition, so another one that has it takes its place.
TEST_F(SecurePipelines, PickUpANewPartition) {
  consumeSecurely(/*trustsCertificate=*/true);
  ASSERT_TRUE(reaches("messages", "2"));
  const KafkaCluster wider(2);
  wider.send("10", 1);
  wider.sendAll({"1", "2", "3"});
  gateway->switchTo(wider);
  ASSERT_TRUE(reaches("messages", "4"));
  EXPECT_EQ(rows("SELECT SUM(n) FROM t"), Lines{"16"});
}

}  // namespace

}  // namespace bennu::test
