#include "sql/parser/unsupported.h"

#include <re2/re2.h>

#include "base/common/error.h"
#include "base/common/text.h"

namespace bennu::parsing {

void refuseUnsupported(TokenStream& tokens) {
  static const LazyRE2 ofHBase = {
      "(TRACE|ALTER SESSION|ADD JARS|LIST JARS|DELETE JAR|GRANT '|REVOKE ON)"};
  static const LazyRE2 ofPostgres = {
      "((?:CREATE|ALTER|DROP|COMMENT ON) (?:OR REPLACE )?(?:(?:CONSTRAINT |EVENT "
      ")?TRIGGER|PROCEDURE|ROUTINE|EXTENSION|TYPE|DOMAIN|RULE|POLICY|"
      "AGGREGATE|OPERATOR|CAST|COLLATION|CONVERSION|LANGUAGE|DATABASE|TABLESPACE|ROLE|USER|GROUP|"
      "SERVER|FOREIGN \\w+|MATERIALIZED VIEW|"
      "TEMP(?:ORARY)? (?:VIEW|SEQUENCE)|PUBLICATION|SUBSCRIPTION|STATISTICS|TEXT SEARCH|DEFAULT "
      "PRIVILEGES|SYSTEM|OWNED)|"
      "DO|CALL|LISTEN|NOTIFY|MERGE|REFRESH|CLUSTER|REINDEX|CHECKPOINT|LOAD|REASSIGN|IMPORT|"
      "SECURITY LABEL|PREPARE TRANSACTION|"
      "(?:COMMIT|ROLLBACK) PREPARED|SET TRANSACTION SNAPSHOT) "};
  static const LazyRE2 function = {"(?:CREATE|ALTER|DROP|COMMENT ON) (?:OR REPLACE )?FUNCTION "};
  static const LazyRE2 clause = {
      " (INHERITS|EXCLUDE USING|PARTITION OF|PARTITION BY LIST|ROW LEVEL SECURITY|USING "
      "INDEX|NULLS NOT DISTINCT|WITH TIES|WHERE CURRENT OF|OVERLAPS|VARIADIC|GROUPS "
      "BETWEEN|EXCLUDE (?:CURRENT ROW|GROUP|TIES|NO OTHERS)|ATTACH PARTITION|(?:DIS|EN)ABLE "
      "TRIGGER|BETWEEN SYMMETRIC|SET SCHEMA|ALTER "
      "CONSTRAINT|SEARCH (?:DEPTH|BREADTH)) "};
  static const LazyRE2 writeInWith = {R"(^WITH .* AS \( (?:INSERT|UPDATE|DELETE) )"};
  constexpr std::size_t maxWords = 2000;
  std::string words;
  for (std::size_t i = 1;
       i <= maxWords && tokens.tokens().LA(static_cast<ssize_t>(i)) != antlr4::Token::EOF; ++i) {
    const std::string word =
        text::toUpperAscii(tokens.tokens().LT(static_cast<ssize_t>(i))->getText());
    words += (word.ends_with('\'') ? "'" : word) + ' ';
  }
  const Position at = positionOf(tokens.tokens().LT(1));
  std::string_view start = words;
  std::string feature;
  if (RE2::Consume(&start, *ofHBase, &feature))
    failAt(at, ErrorCode::NotSupported,
           "{} belongs to HBase or the JVM, and Bennu does not offer it.",
           feature.starts_with("GRANT") ? "GRANT of letters" : feature);
  if (words.starts_with("GRANT ") || words.starts_with("REVOKE "))
    failAt(at, ErrorCode::NotSupported,
           "Privileges are granted only on whole tables, views, sequences and schemas, and with no "
           "GRANT OPTION.");
  if (!tokens.syntax().isPostgresClient) return;
  if (RE2::Consume(&start, *ofPostgres, &feature) || RE2::PartialMatch(words, *clause, &feature))
    failAt(at, ErrorCode::NotSupported, "{} is not supported.", feature);
  if (RE2::Consume(&start, *function))
    failAt(at, ErrorCode::NotSupported,
           "A FUNCTION in SQL or PL/pgSQL is not supported. CREATE FUNCTION takes AS 'symbol' "
           "USING LIBRARY 'file'.");
  if (words.starts_with("CREATE ") && words.find(" ( LIKE ") != std::string::npos)
    failAt(at, ErrorCode::NotSupported, "CREATE TABLE with LIKE is not supported.");
  if (RE2::PartialMatch(words, *writeInWith))
    failAt(at, ErrorCode::NotSupported, "A write inside WITH is not supported.");
}

}  // namespace bennu::parsing
