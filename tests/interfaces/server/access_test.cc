// Tests that each access rule rejects what it should. These servers listen only on loopback.
#include <sys/stat.h>
#include <unistd.h>
#include <list>

#include "interfaces/server/server_test.h"
#include "support/child_process.h"

namespace bennu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Access : public DatabaseTest {
 protected:
  Access() {
    enableFiles();
    given(
        "CREATE TABLE t (owner VARCHAR NOT NULL, k INTEGER NOT NULL, PRIMARY KEY (owner, k)) "
        "MULTI_TENANT = TRUE;"
        "INSERT INTO t VALUES ('a', 1), ('b', 2); CREATE SEQUENCE s");
    addUser(options.usersFile, "reader", "pässword", Role::Read);
    addUser(options.usersFile, "writer", "pässword", Role::Write);
    addUser(options.usersFile, "admin", "pässword", Role::Admin);
    addUser(options.usersFile, "tenant", "pässword", Role::Write, "a");
    server.emplace(database, options);
  }

  [[nodiscard]] PgClient as(const std::string& user, const std::string& more = "") const {
    return PgClient(server->port(),
                    "require_auth=scram-sha-256 password=pässword user=" + user + ' ' + more);
  }

  TemporaryDirectory files;
  ServerOptions options{.port = 0, .usersFile = files.path() / "users"};
  std::optional<Server> server;
};

TEST_F(Access, AWrongPasswordAndAnUnknownUserLookTheSame) {
  EXPECT_TRUE(as("reader").isConnected()) << as("reader").error();
  EXPECT_THAT(as("reader", "password=other").error(), HasSubstr("name or password is wrong"));
  EXPECT_EQ(as("reader", "password=other").error(), as("nobody").error());
  EXPECT_THAT(files.read("users"), Not(HasSubstr("pässword")));
  EXPECT_EQ(std::filesystem::status(options.usersFile).permissions(),
            std::filesystem::perms{S_IRUSR | S_IWUSR});
  addUser(options.usersFile, "reader", "other", Role::Read);
  EXPECT_FALSE(as("reader").isConnected());
}

TEST_F(Access, AReaderChangesNothing) {
  const PgClient reader = as("reader");
  EXPECT_EQ(reader.run("SELECT COUNT(*) FROM t"), "2");
  for (const char* sql :
       {"DELETE FROM t", "DROP TABLE t", "CREATE TABLE u (k INTEGER)",
        "EXPLAIN ANALYZE DELETE FROM t", "SELECT NEXT VALUE FOR s", "UPDATE STATISTICS t",
        "COPY t FROM STDIN", "SET default_transaction_read_only = off; TRUNCATE TABLE t"})
    EXPECT_EQ(reader.run(sql), "error 25006") << sql;
}

TEST_F(Access, OnlyAnAdminNamesFilesOrLoadsCode) {
  const std::string path = files.path() / "made";
  const PgClient writer = as("writer");
  for (const char* form : {"COPY t TO '{}'", "COPY t FROM '{}'", "BACKUP TO '{}'",
                           "CREATE TABLE p (k INTEGER) STORED AS PARQUET LOCATION '{}'",
                           "CREATE EXTERNAL TABLE p STORED AS PARQUET LOCATION '{}'",
                           "CREATE VIEW m (k VARCHAR PRIMARY KEY) SOURCE = '{}'",
                           "CREATE TABLE r (k INTEGER PRIMARY KEY) COLD_FOLDER = '{}'",
                           "ALTER TABLE t SET COLD_FOLDER = '{}'",
                           "CREATE FUNCTION f() RETURNS INTEGER AS 'f' USING LIBRARY '{}'"})
    EXPECT_EQ(writer.run(fmt::format(fmt::runtime(form), path)), "error 42501") << form;
  EXPECT_EQ(as("reader").run("BACKUP TO $1", {path.c_str()}), "error 42501");
  EXPECT_FALSE(std::filesystem::exists(path));
  EXPECT_EQ(as("admin").run("COPY t TO $1", {path.c_str()}), "COPY 2");
}

TEST_F(Access, OnlyAnAdminSeesOthersStatements) {
  givenNumbers(100'000);
  ResultSet open = conn.createStatement().executeQuery("SELECT n AS hidden FROM numbers");
  const std::string sql = "SELECT COUNT(*) FROM SYSTEM.QUERIES WHERE query LIKE 'SELECT n AS%'";
  EXPECT_EQ(as("admin").run(sql), "1");
  EXPECT_EQ(as("writer").run(sql), "0");
}

TEST_F(Access, AClientSetsNeitherItsTenantNorAProperty) {
  const PgClient tenant = as("tenant");
  EXPECT_EQ(tenant.run("SELECT k FROM t"), "1");
  for (const std::string setting :
       {"TenantId=b", "Privileged=true", "ReadOnly=false", "MemoryLimit=1"}) {
    EXPECT_EQ(tenant.run("SET " + setting), "error 42704");
    EXPECT_THAT(as("tenant", "options='-c " + setting + "'").error(), HasSubstr("no setting"));
  }
  EXPECT_EQ(tenant.run("SET role = admin"), "error 0A000");
  EXPECT_EQ(tenant.run("DISCARD ALL; SELECT k FROM t"), "1");
}

TEST_F(Access, AUserWithNoRoleHasOnlyWhatIsGranted) {
  addUser(options.usersFile, "board", "pässword", Role::None);
  const PgClient board = as("board");
  const PgClient admin = as("admin");
  admin.run(
      "CREATE VIEW total AS SELECT count(*) FROM t; CREATE SCHEMA app; CREATE TABLE app.u (k int)");
  for (const char* sql : {"SELECT * FROM t", "SELECT * FROM total", "COPY t TO STDOUT",
                          "SELECT nextval('s')", "CREATE TABLE mine (k int)", "DROP TABLE t",
                          "GRANT SELECT ON t TO board", "SELECT * FROM SYSTEM.STATS"})
    EXPECT_EQ(board.run(sql), "error 42501") << sql;

  admin.run("GRANT SELECT ON total, app.u TO board");
  EXPECT_EQ(board.run("SELECT * FROM total"), "2");
  EXPECT_EQ(board.run("SELECT count(*) FROM app.u"), "error 42501");
  admin.run("GRANT USAGE ON SCHEMA app TO board; REVOKE SELECT ON total FROM board");
  EXPECT_EQ(board.run("SELECT count(*) FROM app.u"), "0");
  EXPECT_EQ(board.run("DELETE FROM app.u"), "error 42501");
  EXPECT_EQ(board.run("SELECT * FROM total"), "error 42501");
}

TEST_F(Access, APrivilegeCanBeTakenFromAUserWhoHasARole) {
  as("admin").run("REVOKE ALL ON t FROM writer");
  for (const char* sql : {"SELECT * FROM t", "ALTER TABLE t RENAME TO u",
                          "CREATE VIEW w AS SELECT * FROM t", "GRANT ALL ON t TO writer"})
    EXPECT_EQ(as("writer").run(sql), "error 42501") << sql;
  EXPECT_EQ(as("reader").run("SELECT count(*) FROM t"), "2");
}

TEST_F(Access, TheCatalogHasNoNamesOfAnotherTenant) {
  database.connect({{"TenantId", "b"}, {"AutoCommit", "true"}})
      .execute("CREATE VIEW theirs AS SELECT * FROM t");
  const PgClient tenant = as("tenant");
  tenant.run("CREATE VIEW ours AS SELECT * FROM t");
  EXPECT_EQ(tenant.run("SELECT relname FROM pg_class WHERE relkind = 'v'"), "ours");
  EXPECT_EQ(tenant.run("SELECT to_regclass('theirs')"), "NULL");
}

TEST_F(Access, APasswordNeedNotSuitSaslPrep) {
  for (const std::string password : {"😀", "👩\u200D💻 ﬁne", "ﬁne\u00AD", "❤\uFE0F"}) {
    addUser(options.usersFile, "reader", password, Role::Read);
    EXPECT_TRUE(as("reader", "password='" + password + "'").isConnected()) << password;
  }
}

TEST_F(Access, UnsafeOptionsAreRefusedBeforeAnythingListens) {
  // This address is reserved for documentation, so no machine has it.
  const std::string elsewhere = "192.0.2.1";
  EXPECT_SQL_ERROR_SAYS("loopback",
                        Server(database, {.host = elsewhere, .port = 0, .trust = true}));
  EXPECT_SQL_ERROR_SAYS(
      "needs TLS",
      Server(database, {.host = elsewhere, .port = 0, .usersFile = options.usersFile}));
  EXPECT_SQL_ERROR_SAYS("users file or trust", Server(database, {.port = 0}));
  EXPECT_SQL_ERROR_SAYS("cannot be read",
                        Server(database, {.port = 0, .usersFile = files.path() / "none"}));
}

TEST_F(Access, TlsIsOfferedWithACertificate) {
  EXPECT_FALSE(as("reader", "sslmode=require").isConnected());
  options.tlsCertificate = files.path() / "cert.pem";
  options.tlsKey = files.path() / "key.pem";
  const auto makeCertificate = [&] {
    return ChildProcess({BENNU_OPENSSL, "req", "-x509", "-newkey", "ec", "-pkeyopt",
                         "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=127.0.0.1",
                         "-keyout", options.tlsKey, "-out", options.tlsCertificate})
        .finish()
        .status;
  };
  ASSERT_EQ(makeCertificate(), 0);
  server.emplace(database, options);
  const PgClient client = as("reader", "sslmode=verify-full sslrootcert=" + options.tlsCertificate);
  EXPECT_EQ(client.run("SELECT LENGTH(RPAD('', 100000, 'x'))"), "100000") << client.error();
  EXPECT_EQ(PQsslInUse(client.get()), 1);
  EXPECT_TRUE(as("reader", "sslmode=disable").isConnected());

  EXPECT_TRUE(as("reader", "sslmode=require channel_binding=require").isConnected());

  ASSERT_EQ(makeCertificate(), 0);
  server->reload();
  EXPECT_TRUE(
      as("reader", "sslmode=verify-full sslrootcert=" + options.tlsCertificate).isConnected());
  EXPECT_EQ(client.run("SELECT 1"), "1");

  options.requiresTls = true;
  server.emplace(database, options);
  EXPECT_THAT(as("reader", "sslmode=disable").error(), HasSubstr("TLS"));
  EXPECT_TRUE(as("reader", "sslmode=require").isConnected());
}

TEST_F(Access, UsersThatAreAddedAtOnceAreAllStored) {
  std::list<ChildProcess> runs;
  for (int i = 0; i < 10; ++i)
    runs.emplace_back(
        std::vector<std::string>{BENNU_SERVER, "--users", options.usersFile, "--add-user",
                                 fmt::format("user{}", i), "--role", "read"},
        "pässword\n");
  for (ChildProcess& run : runs) EXPECT_EQ(run.finish().status, 0);
  for (int i = 0; i < 10; ++i) EXPECT_TRUE(as(fmt::format("user{}", i)).isConnected()) << i;
}

TEST_F(Access, AUsersFileIsChangedThroughALinkAndKeepsItsOwner) {
  const std::string link = files.path() / "link";
  std::filesystem::create_symlink(options.usersFile, link);
  const uid_t owner = ::geteuid() == 0 ? 12'345 : ::geteuid();
  ASSERT_EQ(::chown(options.usersFile.c_str(), owner, -1), 0);
  addUser(link, "admin", "pässword", Role::Read);
  EXPECT_EQ(as("admin").run("DELETE FROM t"), "error 25006");
  EXPECT_TRUE(std::filesystem::is_symlink(link));
  struct stat status{};
  ::stat(options.usersFile.c_str(), &status);
  EXPECT_EQ(status.st_uid, owner);
}

}  // namespace
}  // namespace bennu::test
