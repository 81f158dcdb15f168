// Tests the server in its default dialect, against what PostgreSQL's documentation says.
#include "interfaces/server/server_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;

class Postgres : public ServerTest {
 protected:
  // Sends the data of a COPY in pieces of `pieceSize` bytes, and returns its tag or its error.
  std::string load(const std::string& sql, std::string_view data, std::size_t pieceSize = 1) {
    EXPECT_EQ(PQresultStatus(PgResult(PQexec(client.get(), sql.c_str()), PQclear).get()),
              PGRES_COPY_IN)
        << client.error();
    for (std::size_t at = 0; at < data.size(); at += pieceSize) {
      const std::string_view piece = data.substr(at, pieceSize);
      PQputCopyData(client.get(), piece.data(), static_cast<int>(piece.size()));
    }
    PQputCopyEnd(client.get(), nullptr);
    return PgClient::linesOf(PQgetResult(client.get())).at(0);
  }

  std::string unload(const std::string& sql) {
    PQclear(PQexec(client.get(), sql.c_str()));
    std::string data;
    char* row = nullptr;
    for (int size = 0; (size = PQgetCopyData(client.get(), &row, 0)) > 0; PQfreemem(row))
      data.append(row, size);
    return data;
  }

  void expectAll(std::initializer_list<std::pair<const char*, const char*>> cases) {
    for (const auto& [sql, expected] : cases) EXPECT_EQ(client.run(sql), expected) << sql;
  }
};

TEST_F(Postgres, ExpressionsHaveItsMeaning) {
  expectAll(
      {{"SELECT 'a' || NULL, 'a' || 1, 2 || 'b', greatest(1, NULL), log(100.0::float8), "
        "trunc(-1.7), 7 / 2",
        "NULL|a1|2b|1|2|-1|3"},
       {"SELECT x FROM (VALUES (NULL), (1)) v (x) ORDER BY x", "1\nNULL"},
       {R"(SELECT length('\x00ff'::bytea), md5('a'), regexp_replace('aa', 'a', 'b'))",
        "2|0cc175b9c0f1b6a831c399e269772661|ba"},
       {"SELECT date '2024-01-31' + interval '1 month', date '2024-03-01' - date '2024-02-01', "
        "time '23:00' + '2 hours'",
        "2024-02-29 00:00:00|29|01:00:00"},
       {"SELECT to_char(date '2024-03-01', 'Y,YYY FMMonth DDth'), date_trunc('week', timestamp "
        "'2024-03-01')",
        "2,024 March 01st|2024-02-26 00:00:00"},
       {"SELECT timestamptz '1970-01-02'::time, date_part('year', date 'infinity')",
        "00:00:00|Infinity"},
       {R"(SELECT '{"b": [1, 2], "a": 1}'::jsonb, '{"a": {"b": 2}}'::jsonb #>> '{a,b}', '1.0'::jsonb = '1', least('10'::jsonb, '9'))",
        R"({"a": 1, "b": [1, 2]}|2|t|9)"},
       {"SELECT DISTINCT j FROM unnest('{10,9,9}'::jsonb[]) j ORDER BY j", "9\n10"},
       {"SELECT '9'::jsonb < ANY (VALUES ('10'::jsonb), ('8')), ARRAY[NULL::int] > ARRAY[1]",
        "t|t"},
       {"SELECT 'a'::char(3) LIKE 'a', concat('a'::char(3), 'x'), 'a'::char(3) = 'a '::text",
        "f|a  x|f"},
       {"SELECT string_agg(g::text, ',' ORDER BY g DESC) FILTER (WHERE g > 1), array_agg(g) FROM "
        "generate_series(1, 3) g",
        "3,2|{1,2,3}"},
       {"SELECT DISTINCT ON (g % 2) g FROM generate_series(1, 5) g ORDER BY g % 2, g DESC", "4\n5"},
       {"SELECT corr(2 * g + 1, g), regr_slope(2 * g + 1, g), regr_intercept(2 * g + 1, g), "
        "covar_samp(g, g) FROM generate_series(1, 3) g",
        "1|2|1|1"},
       {"SET TIME ZONE 'Europe/Berlin'; SELECT timestamptz '2024-03-30 12:00' + '1 day', timestamp "
        "'2024-07-01' AT TIME ZONE 'UTC'",
        "2024-03-31 12:00:00+02|2024-07-01 02:00:00+02"},
       {"SET TIME ZONE INTERVAL '+05:30' HOUR TO MINUTE; SELECT timestamptz '2024-01-01 00:00Z'",
        "2024-01-01 05:30:00+05:30"}});
}

TEST_F(Postgres, RefusesByNameWhatItLacks) {
  for (const char* sql :
       {"CREATE EXTENSION hstore", "CREATE TRIGGER x AFTER INSERT ON t EXECUTE FUNCTION f()",
        "CREATE PROCEDURE p() AS 'x'", "DO $$ $$", "LISTEN c", "CREATE TYPE e AS ENUM ('a')",
        "SELECT 'NaN'::numeric", "SELECT '::1'::inet", "ALTER TABLE t DISABLE TRIGGER ALL",
        "SET DateStyle = German"})
    EXPECT_EQ(client.run(sql), "error 0A000") << sql;
}

TEST_F(Postgres, AQueryIsParsedWholeAndAnErrorAbortsItsBlock) {
  client.run("INSERT INTO t VALUES (1, 'a')");
  expectAll({{"BEGIN; DELETE FROM t; COMMIT; SELCT 1", "error 42601"},
             {"BEGIN", "BEGIN"},
             {"DELETE FROM t", "DELETE 1"},
             {"SET application_name = 'x'", "SET"},
             {"SELECT nope", "error 42703"},
             {"SELECT 1", "error 25P02"},
             {"COMMIT", "ROLLBACK"},
             {"SELECT v, current_setting('application_name') FROM t", "a|"}});
}

TEST_F(Postgres, AnErrorNamesItsTableItsConstraintAndItsKey) {
  client.run(
      R"(CREATE TABLE "Users" (id serial PRIMARY KEY, "eMail" text UNIQUE); INSERT INTO "Users" ("eMail") VALUES ('a'))");
  const PgResult result(PQexec(client.get(), R"(INSERT INTO "Users" ("eMail") VALUES ('a'))"),
                        PQclear);
  EXPECT_STREQ(PQresultErrorField(result.get(), PG_DIAG_SCHEMA_NAME), "public");
  EXPECT_STREQ(PQresultErrorField(result.get(), PG_DIAG_TABLE_NAME), "Users");
  EXPECT_STREQ(PQresultErrorField(result.get(), PG_DIAG_CONSTRAINT_NAME), "Users_eMail_key");
  EXPECT_STREQ(PQresultErrorField(result.get(), PG_DIAG_MESSAGE_DETAIL),
               R"(Key ("eMail")=(a) already exists.)");
}

TEST_F(Postgres, ADeadlockHasItsOwnState) {
  const PgClient other(server->port());
  client.run("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  client.run("BEGIN; DELETE FROM t WHERE k = 1");
  other.run("BEGIN; DELETE FROM t WHERE k = 2");
  PQsendQuery(other.get(), "DELETE FROM t WHERE k = 1");
  const Lines outcomes{client.run("DELETE FROM t WHERE k = 2"),
                       PgClient::linesOf(PQgetResult(other.get())).at(0)};
  EXPECT_THAT(outcomes, testing::UnorderedElementsAre("DELETE 1", "error 40P01"));
}

TEST_F(Postgres, CopyInsertsAndIgnoresTheBoundsOfMessages) {
  EXPECT_EQ(load("COPY t FROM STDIN (FORMAT csv)", "1,\"a\n\\.\nb\"\n\\.\n2,after the end\n", 3),
            "COPY 1");
  EXPECT_EQ(load("COPY t FROM STDIN (DELIMITER '|', ENCODING 'WIN1252')", "3|a\\|\x80\\101\r\n"),
            "COPY 1");
  EXPECT_EQ(load("COPY t FROM STDIN (FORMAT csv, HEADER match, FORCE_NULL (v))", "k,v\n4,\"\"\n"),
            "COPY 1");
  EXPECT_THAT(client.rows("SELECT * FROM t"), ElementsAre("1|a\n\\.\nb", "3|a|€A", "4|NULL"));
  EXPECT_EQ(unload("COPY (SELECT * FROM t WHERE k > 1) TO STDOUT (FORMAT csv, FORCE_QUOTE *)"),
            "\"3\",\"a|€A\"\n\"4\",\n");
  EXPECT_EQ(load("COPY t FROM STDIN", "1\tagain\n"), "error 23505");
  for (const char* data : {"5\n", "5\ta\tb\n", "5\ta\rb\n6\tc\n", "5\ta\\.b\n"})
    EXPECT_EQ(load("COPY t FROM STDIN", data), "error 22P04") << data;
  EXPECT_EQ(load("COPY t FROM STDIN", "5\t\xFF\n"), "error 22021");
}

TEST_F(Postgres, EveryTypeSurvivesEachFormatOfCopy) {
  const std::string columns =
      "(d date, t time, ts timestamp, tz timestamptz, i interval, u uuid, j jsonb, b bytea, n "
      "numeric(6, 2), a date[], s text)";
  client.run("CREATE TABLE a " + columns + "; CREATE TABLE b " + columns);
  client.run(
      R"(INSERT INTO a VALUES ('infinity', '24:00', '0044-03-15 BC', '-infinity', '1 mon -2 days 00:00:00.5', gen_random_uuid(), '{"a": "\""}', '\x005c', -1.5, '{2024-02-29,NULL}', E'\\.\t'); INSERT INTO a DEFAULT VALUES)");
  for (const std::string format : {"text", "csv", "binary"}) {
    client.run("TRUNCATE b");
    EXPECT_EQ(load("COPY b FROM STDIN (FORMAT " + format + ")",
                   unload("COPY a TO STDOUT (FORMAT " + format + ")")),
              "COPY 2")
        << client.error();
    EXPECT_EQ(client.rows("SELECT * FROM b"), client.rows("SELECT * FROM a")) << format;
  }
  EXPECT_EQ(
      load("COPY b FROM STDIN (FORMAT binary)", unload("COPY a TO STDOUT BINARY").substr(0, 40)),
      "error 22P04");
}

TEST_F(Postgres, ABinaryInfinityStaysOne) {
  const std::string greatest = "\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
  const char* value = greatest.data();
  const int length = 8;
  const int isBinary = 1;
  EXPECT_THAT(PgClient::linesOf(PQexecParams(client.get(), "SELECT $1::timestamptz", 1, nullptr,
                                             &value, &length, &isBinary, 0)),
              ElementsAre("infinity"));
}

TEST_F(Postgres, ReportsSettingsColumnsAndCursors) {
  client.run("SET TIME ZONE 'Asia/Tokyo'; INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  EXPECT_STREQ(PQparameterStatus(client.get(), "TimeZone"), "Asia/Tokyo");
  const PgResult result(PQexec(client.get(), "SELECT v, k + 1, count(*) OVER () FROM t"), PQclear);
  EXPECT_EQ(std::to_string(PQftable(result.get(), 0)), client.run("SELECT 't'::regclass::oid"));
  EXPECT_EQ(PQftablecol(result.get(), 0), 2);
  EXPECT_STREQ(PQfname(result.get(), 1), "?column?");
  EXPECT_STREQ(PQfname(result.get(), 2), "count");

  client.run("BEGIN; DECLARE c SCROLL CURSOR FOR SELECT v FROM t");
  EXPECT_EQ(PQnfields(PgResult(PQdescribePortal(client.get(), "c"), PQclear).get()), 1);
  expectAll({{"MOVE LAST IN c; FETCH PRIOR FROM c", "a"},
             {"COMMIT; FETCH c", "error 34000"},
             {"PREPARE p (int) AS SELECT v FROM t WHERE k = $1; EXECUTE p (2)", "b"}});
}

TEST_F(Postgres, APreparedWriteWhoseColumnsHaveChangedWritesNothing) {
  PQclear(PQprepare(client.get(), "s", "INSERT INTO t (k) VALUES (1) RETURNING *", 0, nullptr));
  client.run("ALTER TABLE t ADD w int");
  EXPECT_THAT(PgClient::linesOf(PQexecPrepared(client.get(), "s", 0, nullptr, nullptr, nullptr, 0)),
              ElementsAre("error 0A000"));
  EXPECT_EQ(client.run("SELECT count(*) FROM t"), "0");
}

TEST_F(Postgres, ASessionThatIsIdleInATransactionIsEnded) {
  client.run("SET idle_in_transaction_session_timeout = 10; BEGIN; INSERT INTO t VALUES (1, 'a')");
  // This insert waits for the row's lock, which the end of that session releases.
  EXPECT_EQ(PgClient(server->port()).run("INSERT INTO t VALUES (1, 'b') RETURNING v"), "b");
}

TEST_F(Postgres, TheCatalogDescribesTables) {
  client.run(
      "CREATE TABLE o (id serial PRIMARY KEY, t int REFERENCES t ON DELETE CASCADE, n numeric(9, "
      "2) DEFAULT '0'); CREATE INDEX ON o (t DESC); COMMENT ON COLUMN o.n IS 'sum'");
  expectAll({{"SELECT attname, format_type(atttypid, atttypmod), col_description(attrelid, attnum) "
              "FROM pg_attribute WHERE attrelid = 'o'::regclass AND attnum > 0 ORDER BY attnum",
              "id|integer|NULL\nt|integer|NULL\nn|numeric(9,2)|sum"},
             {"SELECT column_default FROM information_schema.columns WHERE table_name = 'o' ORDER "
              "BY ordinal_position",
              "nextval('o_id_seq'::regclass)\nNULL\n'0'::numeric"},
             {"SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conname = 'o_t_fkey'",
              "FOREIGN KEY (t) REFERENCES t(k) ON DELETE CASCADE"},
             {"SELECT pg_get_indexdef('o_t_idx'::regclass)",
              "CREATE INDEX o_t_idx ON public.o USING btree (t DESC)"},
             {"SELECT count(*) FROM pg_proc WHERE proname = 'lower' AND proargtypes = "
              "ARRAY['text'::regtype]::oidvector",
              "1"},
             {"SELECT pg_size_pretty(10240), pg_total_relation_size('o') >= pg_relation_size('o')",
              "10 kB|t"},
             {"DROP TABLE t", "error 2BP01"}});
}

TEST_F(Postgres, ARowCanBeFoundByItsCtid) {
  client.run(
      "CREATE TABLE bag (n int); INSERT INTO bag VALUES (1), (1), (2); CREATE TABLE w (a text, b "
      "int, PRIMARY KEY (a, b)); INSERT INTO w VALUES ('x', 1), ('y', 1)");
  EXPECT_EQ(client.run("DELETE FROM bag a USING bag b WHERE a.n = b.n AND a.ctid > b.ctid"),
            "DELETE 1");
  const std::string address = client.run("BEGIN; SELECT ctid FROM w WHERE a = 'y'");
  EXPECT_EQ(client.run("UPDATE w SET b = 2 WHERE ctid = $1 RETURNING a", {address.c_str()}), "y");
  client.run("COMMIT");
  EXPECT_EQ(client.run("DELETE FROM w WHERE ctid = $1", {address.c_str()}), "error 55000");
}

}  // namespace
}  // namespace bennu::test
