#include <thread>

#include "interfaces/server/server_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
class Queries : public ServerTest {
 protected:
  Queries() : ServerTest(Dialect::Phoenix) {}
};

TEST_F(Queries, HavePostgresTagsAndStates) {
  EXPECT_EQ(client.run("UPSERT INTO t VALUES (1, 'a'), (2, NULL)"), "INSERT 0 2");
  EXPECT_EQ(client.run("UPDATE t SET v = 'b' WHERE k = $1 RETURNING k, v", {"2"}), "2|b");
  EXPECT_EQ(client.run("CREATE UNIQUE INDEX by_v ON t (v)"), "CREATE INDEX");
  EXPECT_EQ(client.run(" ; -- nothing"), "");
  for (const auto& [sql, state] :
       std::map<std::string, std::string>{{"INSERT INTO t VALUES (1, 'x')", "23505"},
                                          {"INSERT INTO t VALUES (3, 'a')", "23505"},
                                          {"INSERT INTO t (v) VALUES ('c')", "23502"},
                                          {"SELECT * FROM nope", "42P01"},
                                          {"SELECT nope FROM t", "42703"},
                                          {"SELEC 1", "42601"},
                                          {"SELECT 'open", "42601"},
                                          {"SELECT 1 / 0", "22012"},
                                          {"SAVEPOINT a", "25P01"}})
    EXPECT_EQ(client.run(sql), "error " + state) << sql;

  const PgResult result(PQexec(client.get(), "SELECT 1; SELECT '首\\\\',\n nope FROM t"), PQclear);
  EXPECT_STREQ(PQresultErrorField(result.get(), PG_DIAG_STATEMENT_POSITION), "26");
  EXPECT_THAT(PQresultErrorMessage(result.get()), HasSubstr("(error 504)"));
}

TEST_F(Queries, SavepointsCoverDefinitionsAndEndAFailedBatch) {
  EXPECT_EQ(
      client.run("BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO t VALUES (1, 'a'); SAVEPOINT a"),
      "SAVEPOINT");
  EXPECT_EQ(client.run("SHOW transaction_isolation"), "serializable");
  EXPECT_EQ(client.run("DROP TABLE t; SELECT 1 / 0"), "error 22012");
  EXPECT_EQ(client.run("SELECT 1"), "error 25P02");
  EXPECT_EQ(client.run("ROLLBACK TO SAVEPOINT a"), "ROLLBACK");
  EXPECT_EQ(client.run("RELEASE a"), "RELEASE");
  EXPECT_EQ(client.run("COMMIT"), "COMMIT");
  EXPECT_THAT(committedRows("SELECT v FROM t"), ElementsAre("a"));

  client.run("CREATE TABLE c (k INTEGER REFERENCES t CHECK (k > 0))");
  EXPECT_EQ(client.run("INSERT INTO c VALUES (0)"), "error 23514");
  EXPECT_EQ(client.run("INSERT INTO c VALUES (2)"), "error 23503");
  conn.execute("DELETE FROM t");
  client.run("SET lock_timeout = '10ms'");
  EXPECT_EQ(client.run("DELETE FROM t"), "error 55P03");
}

TEST_F(Queries, ABackslashIsAnOrdinaryCharacterAndStaysOneInWhatIsStored) {
  EXPECT_EQ(client.run(R"(SELECT 'a\', '\n''', E'\x41\'\n\q', $x$'\$x$ /* a /* b */ ' */)"),
            "a\\|\\n'|A'\nq|'\\");
  client.run(
      R"(CREATE VIEW w AS SELECT 'a\n' s; CREATE TABLE d (k INTEGER, s VARCHAR DEFAULT '\t'); INSERT INTO d (k) VALUES (1))");
  EXPECT_THAT(rows("SELECT w.s, d.s FROM w, d"), ElementsAre(R"(a\n|\t)"));
  given(R"(CREATE VIEW x AS SELECT 'a\tb' s)");
  EXPECT_EQ(client.run("SELECT s FROM x"), "a\tb");
}

TEST_F(Queries, EveryTypeTravelsAsTextAndAsBinary) {
  client.run(
      "CREATE TABLE all_types (b BOOL, s INT2, i INT4, l INT8, f FLOAT4, d FLOAT8, n NUMERIC(30, "
      "10), z NUMERIC, t TEXT, x BYTEA, "
      "ts TIMESTAMP WITH TIME ZONE, dt DATE, j JSONB, a TEXT[], na NUMERIC[], ta TIMESTAMPTZ[])");
  const std::vector<const char*> values{"t",
                                        "-32768",
                                        "7",
                                        "-9223372036854775807",
                                        "0.1",
                                        "-Infinity",
                                        "-12345678901234567890.0000000010",
                                        "0.00001",
                                        "首\\'",
                                        "\\x00ff",
                                        "1969-12-31 23:59:59.000001+00",
                                        "2024-03-01 00:00:00+00",
                                        "{\"a\": [1]}",
                                        R"({"a,\"b",NULL,"NULL",""})",
                                        "{0,10000,-0.5}",
                                        R"({"2024-03-01 10:20:30.5+00"})"};
  const std::string insert =
      "INSERT INTO all_types VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, "
      "$15, $16)";
  ASSERT_EQ(client.run(insert, values), "INSERT 0 1") << client.error();

  const PgResult binary(PQexecParams(client.get(), "SELECT * FROM all_types", 0, nullptr, nullptr,
                                     nullptr, nullptr, 1),
                        PQclear);
  std::vector<Oid> types;
  std::vector<const char*> bytes;
  std::vector<int> lengths;
  for (int column = 0; column < PQnfields(binary.get()); ++column) {
    types.push_back(PQftype(binary.get(), column));
    bytes.push_back(PQgetvalue(binary.get(), 0, column));
    lengths.push_back(PQgetlength(binary.get(), 0, column));
  }
  EXPECT_THAT(types, ElementsAre(16, 21, 23, 20, 700, 701, 1700, 1700, 25, 17, 1184, 1184, 3802,
                                 1009, 1231, 1185));
  EXPECT_EQ(std::string(bytes[7], lengths[7]), std::string("\0\1\xFF\xFE\0\0\0\5\3\xE8", 10));
  const std::vector<int> formats(types.size(), 1);
  EXPECT_THAT(PgClient::linesOf(PQexecParams(client.get(), insert.c_str(), 16, types.data(),
                                             bytes.data(), lengths.data(), formats.data(), 0)),
              ElementsAre("INSERT 0 1"));
  const std::string row = fmt::to_string(fmt::join(values, "|"));
  EXPECT_THAT(client.rows("SELECT * FROM all_types"), ElementsAre(row, row));

  EXPECT_EQ(client.run("SELECT $1::timestamptz, $2::int + 1, '\\x41'::bytea",
                       {"2024-03-01 10:20:30.1234567+05:30", "1"}),
            "2024-03-01 04:50:30.123457+00|2|\\x41");
  EXPECT_EQ(client.run("SELECT v FROM t WHERE k = $1", {"one"}), "error 22P02");
}

TEST_F(Queries, AStatementIsDescribedBeforeItRuns) {
  PgClient::linesOf(
      PQprepare(client.get(), "s", "SELECT k, v FROM t WHERE k = $1 AND v = $2", 0, nullptr));
  const PgResult shape(PQdescribePrepared(client.get(), "s"), PQclear);
  EXPECT_EQ(PQparamtype(shape.get(), 0), 23);
  EXPECT_EQ(PQnfields(shape.get()), 2);
  EXPECT_EQ(PQftable(shape.get(), 0), 0);
  EXPECT_EQ(client.run("DEALLOCATE s"), "DEALLOCATE");
  EXPECT_THAT(PgClient::linesOf(PQdescribePrepared(client.get(), "s")), ElementsAre("error 26000"));
}

TEST_F(Queries, ABatchIsAtomic) {
  EXPECT_EQ(client.run("INSERT INTO t VALUES (1, 'a'); SELECT 1 / 0"), "error 22012");
  PQenterPipelineMode(client.get());
  for (const std::vector<const char*>& keys :
       {std::vector{"2", "3", "2", "4"}, std::vector{"5", "6"}}) {
    for (const char* key : keys)
      PQsendQueryParams(client.get(), "INSERT INTO t (k) VALUES ($1)", 1, nullptr, &key, nullptr,
                        nullptr, 0);
    PQpipelineSync(client.get());
  }
  for (int syncs = 0; syncs < 2;)
    syncs +=
        PQresultStatus(PgResult(PQgetResult(client.get()), PQclear).get()) == PGRES_PIPELINE_SYNC;
  EXPECT_THAT(committedRows("SELECT k FROM t"), ElementsAre("5", "6"));
}

TEST_F(Queries, AnErrorUndoesItsStatementAndAConflictItsTransaction) {
  client.run("BEGIN; INSERT INTO t VALUES (1, 'a')");
  EXPECT_EQ(client.run("INSERT INTO t VALUES (1, 'b')"), "error 23505");
  EXPECT_EQ(PQtransactionStatus(client.get()), PQTRANS_INTRANS);
  EXPECT_THAT(committedRows("SELECT v FROM t"), testing::IsEmpty());
  EXPECT_EQ(client.run("COMMIT"), "COMMIT");

  client.run("START TRANSACTION ISOLATION LEVEL REPEATABLE READ; UPSERT INTO t VALUES (1, 'c')");
  EXPECT_EQ(client.run("SHOW TRANSACTION ISOLATION LEVEL"), "repeatable read");
  given("UPDATE t SET v = 'd'");
  EXPECT_EQ(client.run("COMMIT"), "error 40001");
  EXPECT_EQ(PQtransactionStatus(client.get()), PQTRANS_IDLE);
  EXPECT_EQ(client.run("SHOW transaction_isolation"), "read committed");
  EXPECT_EQ(client.run("BEGIN READ ONLY; DELETE FROM t"), "error 25006");
}

TEST_F(Queries, ABatchInsideABlockIsAtomicToo) {
  client.run("BEGIN");
  EXPECT_EQ(client.run("INSERT INTO t VALUES (1, 'a'); INSERT INTO t VALUES (1, 'b')"),
            "error 23505");
  EXPECT_EQ(client.run("SELECT 1"), "error 25P02");
  EXPECT_EQ(client.run("COMMIT"), "ROLLBACK");
  EXPECT_THAT(committedRows("SELECT v FROM t"), testing::IsEmpty());
}

TEST_F(Queries, PublicIsTheTablesWithNoSchema) {
  given("CREATE SCHEMA s; CREATE TABLE s.t (k INTEGER PRIMARY KEY); INSERT INTO s.t VALUES (1)");
  client.run("SET search_path = s; INSERT INTO public.t VALUES (2, 'a')");
  EXPECT_EQ(client.run("SELECT t.k, p.k, current_schema() FROM t, public.t p"), "1|2|S");
  EXPECT_EQ(client.run("RESET ALL; SELECT public.t.k, current_schema() FROM public.t"), "2|public");
}

TEST_F(Queries, APreparedStatementFollowsTheSettingsAndRefusesOtherColumns) {
  const auto run = [&] {
    return PgClient::linesOf(PQexecPrepared(client.get(), "s", 0, nullptr, nullptr, nullptr, 0))
        .at(0);
  };
  client.run("SET bennu.insert_as_upsert = on");
  PgClient::linesOf(
      PQprepare(client.get(), "s", "INSERT INTO t (k) VALUES (1) RETURNING *", 0, nullptr));
  EXPECT_EQ(run(), "1|NULL");
  EXPECT_EQ(run(), "1|NULL");
  client.run("RESET ALL");
  EXPECT_EQ(run(), "error 23505");
}

TEST_F(Queries, ValuesHaveTheTypesThatPostgresWouldGiveThem) {
  const auto shapeOf = [&](const char* sql, Oid bind) {
    const char* null = nullptr;
    const PgResult result(PQexecParams(client.get(), sql, 1, &bind, &null, nullptr, nullptr, 0),
                          PQclear);
    return std::pair(PQftype(result.get(), 0), PQfmod(result.get(), 0));
  };
  EXPECT_EQ(shapeOf("SELECT k * $1 FROM t", 701), std::pair(701U, -1));
  EXPECT_EQ(shapeOf("SELECT AVG(k + $1) FROM t", 23), std::pair(1700U, -1));
  EXPECT_EQ(client.run("SELECT ROUND($1, 1)", {"1.55"}), "1.6");
  EXPECT_EQ(
      client.run(
          "SELECT CAST('\\x00ff' AS bytea), CAST('{1,NULL}' AS int[]), '{a b}'::varchar(3)[]"),
      R"(\x00ff|{1,NULL}|{"a b"})");
  for (const char* instant : {"2024-01-01", "2024-01-01 02:00+02", "2024-01-01T02:00:00 +02:00",
                              "2024-01-01 00:00:00.0 UTC"})
    EXPECT_EQ(client.run("SELECT $1 = TIMESTAMP '2024-01-01'", {instant}), "t") << instant;
}

TEST_F(Queries, TakesWhatPoolsSendAndRefusesWhatItCannotKeep) {
  client.run("DECLARE c CURSOR FOR SELECT 1");
  EXPECT_EQ(client.run("SELECT pg_advisory_unlock_all(); CLOSE ALL; UNLISTEN *; DISCARD TEMP; SET "
                       "SESSION AUTHORIZATION DEFAULT; DISCARD ALL"),
            "DISCARD ALL");
  EXPECT_EQ(client.run("OPEN c"), "error 34000");
  EXPECT_EQ(client.run("CREATE VIEW mine AS SELECT current_user AS u; SELECT u FROM mine"),
            "tester");
  EXPECT_EQ(client.run("SET TRANSACTION READ ONLY; DELETE FROM t"), "error 25006");
  EXPECT_EQ(client.run("DELETE FROM t"), "DELETE 0");
}

TEST_F(Queries, CopyHasPostgresDefaults) {
  const auto load = [&](const char* sql, std::string_view text, const char* failure = nullptr) {
    EXPECT_EQ(PQresultStatus(PgResult(PQexec(client.get(), sql), PQclear).get()), PGRES_COPY_IN);
    PQputCopyData(client.get(), text.data(), static_cast<int>(text.size()));
    PQputCopyEnd(client.get(), failure);
    return PgClient::linesOf(PQgetResult(client.get())).at(0);
  };
  EXPECT_EQ(load("COPY t FROM STDIN", "1\ta\\tb\n2\t\\N\n"), "COPY 2");
  EXPECT_EQ(load("COPY t (v, k) FROM STDIN WITH CSV HEADER", "v,k\n\"x\ny\",3\n"), "COPY 1");
  EXPECT_EQ(load("COPY t FROM STDIN (FORMAT csv)", "4,a\nfive,b\n"), "error 22P02");
  EXPECT_EQ(load("COPY t FROM STDIN", "6\ta\n", "never mind"), "error 57014");
  EXPECT_EQ(client.run("COPY nope FROM STDIN"), "error 42P01");

  EXPECT_EQ(
      PQnfields(PgResult(PQexec(client.get(), "COPY t TO STDOUT (FORMAT csv)"), PQclear).get()), 2);
  Lines sent;
  for (char* row = nullptr; PQgetCopyData(client.get(), &row, 0) > 0; PQfreemem(row))
    sent.emplace_back(row);
  EXPECT_THAT(sent, ElementsAre("1,a\tb\n", "2,\n", "3,\"x\ny\"\n"));
}

TEST_F(Queries, CanBeCancelledAndTimedOut) {
  PQsendQuery(client.get(), endlessSql);
  const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> cancel(PQgetCancel(client.get()),
                                                                  PQfreeCancel);
  for (std::array<char, 256> error{};
       PQconsumeInput(client.get()) != 0 && PQisBusy(client.get()) != 0;) {
    PQcancel(cancel.get(), error.data(), error.size());
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_THAT(PgClient::linesOf(PQgetResult(client.get())), ElementsAre("error 57014"));
  client.run("SET statement_timeout = '50ms'");
  EXPECT_EQ(client.run(endlessSql), "error 57014");
}

TEST_F(Queries, WhatClientsSendUnaskedWorks) {
  EXPECT_EQ(client.run("SET extra_float_digits = 3; SET application_name TO 'x'; SET TIME ZONE "
                       "'UTC'; SHOW application_name"),
            "x");
  EXPECT_EQ(client.run("SET standard_conforming_strings = off"), "error 0A000");
  EXPECT_THAT(client.run("SELECT pg_catalog.version()"), HasSubstr("PostgreSQL 15.0 (Bennu"));
  EXPECT_EQ(client.run("SELECT table_name, table_type FROM information_schema.tables WHERE "
                       "table_schema = 'public'"),
            "T|BASE TABLE");
  EXPECT_EQ(
      client.run("SELECT c.column_name, data_type, is_nullable FROM information_schema.columns c "
                 "WHERE table_name = 'T' ORDER BY ordinal_position"),
      "K|integer|NO\nV|text|YES");
  EXPECT_EQ(client.run("SELECT COUNT(*) FROM public.t"), "0");
}

TEST_F(Queries, ASettingMakesInsertsUpsertsOnTablesWithKeys) {
  const PgClient spark(server->port(), "options='-c bennu.insert_as_upsert=on'");
  spark.run("CREATE TABLE bag (k INTEGER)");
  for (const char* value : {"a", "b"})
    EXPECT_EQ(spark.run("INSERT INTO t (\"K\", \"V\") VALUES (1, $1)", {value}), "INSERT 0 1");
  EXPECT_EQ(spark.run("SELECT v FROM t"), "b");
  EXPECT_EQ(spark.run("INSERT INTO bag VALUES (1)"), "error 42P10");
  EXPECT_EQ(spark.run("INSERT INTO nope VALUES (1)"), "error 42P01");
}

TEST_F(Queries, SplitsHoldEachRowOnce) {
  givenNumbers(3000);
  given(
      R"(CREATE TABLE s (a VARCHAR, b INTEGER NOT NULL, PRIMARY KEY (a DESC, b)) SALT_BUCKETS = 3, GUIDE_POSTS_WIDTH = 300;
    UPSERT INTO s SELECT CASE n % 9 WHEN 0 THEN NULL WHEN 1 THEN 'm\\' ELSE 'it''s' || (n % 2) END, n FROM numbers)");
  given("UPDATE STATISTICS s");
  const Lines splits = client.rows("SHOW SPLITS s LIMIT 5");
  ASSERT_EQ(splits.size(), 5);
  std::int64_t sum = 0;
  for (const std::string& split : splits) {
    EXPECT_THAT(std::stoi(client.run("SELECT COUNT(*) FROM s WHERE " + split)),
                testing::AllOf(testing::Gt(200), testing::Lt(1200)))
        << split;
    sum += std::stoll(client.run("SELECT SUM(b) FROM s WHERE " + split));
  }
  EXPECT_EQ(sum, 3000 * 3001 / 2);
  EXPECT_EQ(client.run("SHOW SPLITS t"), "1 = 1");
}

}  // namespace
}  // namespace bennu::test
