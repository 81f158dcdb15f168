// The tokens of Bennu's SQL. Every character matches some token, so the lexer never drops bad input
// silently.
//
// The order of the rules matters: src/sql/parser classifies tokens by ranges of their type numbers.
lexer grammar SqlLexer;

options { caseInsensitive = true; }

channels { HINTS }

// TokenStream gives this type to the unit that follows the amount of an INTERVAL.
tokens { INTERVAL_UNIT }

@members {
bool isPostgres = false;
// If this is set, a backslash in a string is an ordinary character, and comments nest.
bool isPostgresClient = false;
std::size_t commentDepth = 0;
std::size_t delimiterLength = 0;  // The length of the delimiter that opened a dollar-quoted string.

// Returns whether the input that has been matched ends with the delimiter that it starts with.
bool endsDollarString() {
  const std::size_t end = getCharIndex();
  if (end - tokenStartCharIndex < 2 * delimiterLength) return false;
  const auto delimiterAt = [&](std::size_t start) {
    return _input->getText(antlr4::misc::Interval(start, start + delimiterLength - 1));
  };
  return delimiterAt(tokenStartCharIndex) == delimiterAt(end - delimiterLength);
}
}

// These keywords are reserved: they can be names only in double quotes.
ALL: 'ALL';
AND: 'AND';
AS: 'AS';
BETWEEN: 'BETWEEN';
CASE: 'CASE';
CAST: 'CAST';
CONSTRAINT: 'CONSTRAINT';
DISTINCT: 'DISTINCT';
ELSE: 'ELSE';
EXISTS: 'EXISTS';
FALSE: 'FALSE';
FROM: 'FROM';
GROUP: 'GROUP';
HAVING: 'HAVING';
ILIKE: 'ILIKE';
IN: 'IN';
INTO: 'INTO';
IS: 'IS';
JOIN: 'JOIN';
LIKE: 'LIKE';
NOT: 'NOT';
NULL_: 'NULL';
ON: 'ON';
OR: 'OR';
ORDER: 'ORDER';
PRIMARY: 'PRIMARY';
SELECT: 'SELECT';
THEN: 'THEN';
TRUE: 'TRUE';
UNION: 'UNION';
VALUES: 'VALUES';
WHEN: 'WHEN';
WHERE: 'WHERE';
WITH: 'WITH';

// These keywords can be names, but an alias needs AS before them. See clauseWord in SqlParser.g4.
CROSS: 'CROSS';
ASOF: 'ASOF';
END: 'END';
ESCAPE: 'ESCAPE';
EXCEPT: 'EXCEPT';
FETCH: 'FETCH';
FULL: 'FULL';
INNER: 'INNER';
INTERSECT: 'INTERSECT';
ISNULL: 'ISNULL';
LEFT: 'LEFT';
LIMIT: 'LIMIT';
NATURAL: 'NATURAL';
NOTNULL: 'NOTNULL';
OFFSET: 'OFFSET';
OUTER: 'OUTER';
RETURNING: 'RETURNING';
RIGHT: 'RIGHT';
SET: 'SET';
TABLESAMPLE: 'TABLESAMPLE';
USING: 'USING';
WINDOW: 'WINDOW';

// These keywords can be used as any name. See plainWord in SqlParser.g4.
ABORT: 'ABORT';
ACTION: 'ACTION';
ACTIVE: 'ACTIVE';
ADD: 'ADD';
ALTER: 'ALTER';
ALWAYS: 'ALWAYS';
ANALYZE: 'ANALYZE';
ANY: 'ANY';
ARCHIVE: 'ARCHIVE';
ARRAY: 'ARRAY';
ASC: 'ASC';
ASYNC: 'ASYNC';
AT: 'AT';
BACKUP: 'BACKUP';
BEGIN: 'BEGIN';
BOTH: 'BOTH';
BY: 'BY';
CACHE: 'CACHE';
CASCADE: 'CASCADE';
CDC: 'CDC';
CHAIN: 'CHAIN';
CHARACTERISTICS: 'CHARACTERISTICS';
CHECK: 'CHECK';
CLEAR: 'CLEAR';
CLOSE_: 'CLOSE';
COLLATE: 'COLLATE';
COLUMN: 'COLUMN';
COLUMNS: 'COLUMNS';
COLUMN_QUALIFIER_COUNTER: 'COLUMN_QUALIFIER_COUNTER';
COMMENT: 'COMMENT';
COMMIT: 'COMMIT';
COMMITTED: 'COMMITTED';
COMPUTE: 'COMPUTE';
CONCURRENTLY: 'CONCURRENTLY';
CONFLICT: 'CONFLICT';
CONSTANT: 'CONSTANT';
CONSTRAINTS: 'CONSTRAINTS';
CONTINUE: 'CONTINUE';
COPY: 'COPY';
CREATE: 'CREATE';
CURRENT: 'CURRENT';
CURSOR: 'CURSOR';
CYCLE: 'CYCLE';
DATA: 'DATA';
DATABASE: 'DATABASE';
DEALLOCATE: 'DEALLOCATE';
DECLARE: 'DECLARE';
DEFAULT: 'DEFAULT';
DEFAULTVALUE: 'DEFAULTVALUE';
DEFERRABLE: 'DEFERRABLE';
DEFERRED: 'DEFERRED';
DELETE: 'DELETE';
DESC: 'DESC';
DESCRIBE: 'DESCRIBE';
DISABLE: 'DISABLE';
DISCARD: 'DISCARD';
DO: 'DO';
DROP: 'DROP';
DUPLICATE: 'DUPLICATE';
ENCODED_QUALIFIER: 'ENCODED_QUALIFIER';
ERRORS: 'ERRORS';
EXECUTE: 'EXECUTE';
EXPLAIN: 'EXPLAIN';
EXTERNAL: 'EXTERNAL';
FILTER: 'FILTER';
FIRST: 'FIRST';
FOLLOWING: 'FOLLOWING';
FOR: 'FOR';
FOREIGN: 'FOREIGN';
FULLTEXT: 'FULLTEXT';
FUNCTION: 'FUNCTION';
GENERATED: 'GENERATED';
GLOBAL: 'GLOBAL';
GRANT: 'GRANT';
GROUPING: 'GROUPING';
HASH: 'HASH';
HOLD: 'HOLD';
IDENTITY: 'IDENTITY';
IF: 'IF';
IGNORE: 'IGNORE';
IMMEDIATE: 'IMMEDIATE';
IMMUTABLE: 'IMMUTABLE';
INCLUDE: 'INCLUDE';
INCREMENT: 'INCREMENT';
INCREMENTAL: 'INCREMENTAL';
INDEX: 'INDEX';
INITIALLY: 'INITIALLY';
INSERT: 'INSERT';
INTERVAL: 'INTERVAL';
INVERTED: 'INVERTED';
ISOLATION: 'ISOLATION';
JAR: 'JAR';
KAFKA: 'KAFKA';
KEY: 'KEY';
LAST: 'LAST';
LATERAL: 'LATERAL';
LEADING: 'LEADING';
LEVEL: 'LEVEL';
LIBRARY: 'LIBRARY';
LOCAL: 'LOCAL';
LOCATION: 'LOCATION';
LOCK: 'LOCK';
LOCKED: 'LOCKED';
MATCH: 'MATCH';
MAXVALUE: 'MAXVALUE';
MINVALUE: 'MINVALUE';
MISSING: 'MISSING';
MODE_: 'MODE';
MOVE: 'MOVE';
NEXT: 'NEXT';
NO: 'NO';
NOTHING: 'NOTHING';
NOVERIFY: 'NOVERIFY';
NOWAIT: 'NOWAIT';
NULLS: 'NULLS';
OF: 'OF';
ONLY: 'ONLY';
OPEN_: 'OPEN';
ORDINALITY: 'ORDINALITY';
OVER: 'OVER';
OVERRIDING: 'OVERRIDING';
OWNED: 'OWNED';
OWNER: 'OWNER';
PARTITION: 'PARTITION';
PARTITIONED: 'PARTITIONED';
PARTITIONS: 'PARTITIONS';
PAUSE: 'PAUSE';
PIPELINE: 'PIPELINE';
PLACING: 'PLACING';
POSITION: 'POSITION';
PRECEDING: 'PRECEDING';
PRECISION: 'PRECISION';
PREPARE: 'PREPARE';
PRESERVE: 'PRESERVE';
PRIVILEGES: 'PRIVILEGES';
RANGE: 'RANGE';
READ: 'READ';
REBUILD: 'REBUILD';
RECURSIVE: 'RECURSIVE';
REFERENCES: 'REFERENCES';
REGIONS: 'REGIONS';
RELEASE: 'RELEASE';
RENAME: 'RENAME';
REPEATABLE: 'REPEATABLE';
REPLACE: 'REPLACE';
RESET: 'RESET';
RESTART: 'RESTART';
RESTORE: 'RESTORE';
RESTRICT: 'RESTRICT';
RESUME: 'RESUME';
RETURNS: 'RETURNS';
REVOKE: 'REVOKE';
ROLLBACK: 'ROLLBACK';
ROW: 'ROW';
ROWS: 'ROWS';
ROW_TIMESTAMP: 'ROW_TIMESTAMP';
SAVEPOINT: 'SAVEPOINT';
SCHEMA: 'SCHEMA';
SCHEMAS: 'SCHEMAS';
SEQUENCE: 'SEQUENCE';
SEQUENCES: 'SEQUENCES';
SERIALIZABLE: 'SERIALIZABLE';
SESSION: 'SESSION';
SETS: 'SETS';
SHARE: 'SHARE';
SHOW: 'SHOW';
SIMILAR: 'SIMILAR';
SIMPLE: 'SIMPLE';
SKIP_: 'SKIP';
SOME: 'SOME';
SPLIT: 'SPLIT';
SPLITS: 'SPLITS';
START: 'START';
STATISTICS: 'STATISTICS';
STATS: 'STATS';
STDIN: 'STDIN';
STDOUT: 'STDOUT';
STORED: 'STORED';
SUMMARIZE: 'SUMMARIZE';
SYSTEM: 'SYSTEM';
TABLE: 'TABLE';
TABLES: 'TABLES';
TEMP: 'TEMP';
TEMPORARY: 'TEMPORARY';
TO: 'TO';
TRAILING: 'TRAILING';
TRANSACTION: 'TRANSACTION';
TRIM: 'TRIM';
TRUNCATE: 'TRUNCATE';
TYPE: 'TYPE';
UNBOUNDED: 'UNBOUNDED';
UNCOMMITTED: 'UNCOMMITTED';
UNCOVERED: 'UNCOVERED';
UNIQUE: 'UNIQUE';
UNKNOWN: 'UNKNOWN';
UNLISTEN: 'UNLISTEN';
UNLOGGED: 'UNLOGGED';
UNUSABLE: 'UNUSABLE';
UPDATE: 'UPDATE';
UPDATE_ONLY: 'UPDATE_ONLY';
UPSERT: 'UPSERT';
USABLE: 'USABLE';
USE: 'USE';
USER: 'USER';
VACUUM: 'VACUUM';
VALID: 'VALID';
VALIDATE: 'VALIDATE';
VALUE: 'VALUE';
VARYING: 'VARYING';
VERBOSE: 'VERBOSE';
VIEW: 'VIEW';
WITHIN: 'WITHIN';
WITHOUT: 'WITHOUT';
WORK: 'WORK';
WRITE: 'WRITE';
ZONE: 'ZONE';

OPEN: '(';
CLOSE: ')';
OPEN_SQUARE: '[';
CLOSE_SQUARE: ']';
COMMA: ',';
DOT: '.';
SEMICOLON: ';';
EQUAL: '=';
NOT_EQUAL: '<>' | '!=';
LESS: '<';
LESS_OR_EQUAL: '<=';
GREATER: '>';
GREATER_OR_EQUAL: '>=';
PLUS: '+';
MINUS: '-';
STAR: '*';
SLASH: '/';
PERCENT: '%';
CARET: '^';
OTHER_OPERATOR
    : '!'? '~' '~'? '*'? | '->' '>'? | '#' ('>' '>'? | '-')? | '@' '>'? | '<@' | '&' '&'? | '|' '/'?
    | '<<' | '>>' | '^@' | '?' [|&] {isPostgres}?
    ;
CONCATENATE: '||';
DOUBLE_COLON: '::';
COLON: ':';
ARROW: '=>';

BIND: '?' | '$' DIGITS | ':' {!isPostgres}? DIGITS;
WHOLE_NUMBER: DIGITS;
DECIMAL_NUMBER: DIGITS? '.' DIGITS;
DOUBLE_NUMBER: DIGITS '.' | (DIGITS '.'? | DIGITS? '.' DIGITS) 'E' [+-]? DIGITS;
STRING: 'E\'' (~['\\] | '\\' . | '\'\'')* '\'';
BINARY_STRING: [XB] '\'' ~'\''* '\'';
NAME: NAME_START NAME_PART*;
QUOTED_NAME: '"' (~'"' | '""')* '"';

HINT: '/*+' .*? '*/' -> channel(HINTS);
LINE_COMMENT: ('--' | '//' {!isPostgres}?) ~[\r\n]* -> skip;
SPACE: [ \t\r\n\f\u000B]+ -> skip;

COMMENT_START: '/*' { commentDepth = 1; } -> more, mode(IN_COMMENT);
STRING_START: '\'' { setMode(isPostgresClient ? IN_STANDARD_STRING : IN_ESCAPED_STRING); } -> more;
DOLLAR_START
    : '$' (NAME_START [A-Z0-9_]*)? '$' { delimiterLength = getCharIndex() - tokenStartCharIndex; }
      -> more, mode(IN_DOLLAR_STRING)
    ;

// These two tokens match bad input, which TokenStream reports as a syntax error.
UNCLOSED: '"';
STRAY_CHARACTER: .;

fragment DIGITS: [0-9]+;
fragment NAME_START options { caseInsensitive = false; }: [\p{L}_];
fragment NAME_PART options { caseInsensitive = false; }: [A-Za-z0-9_$\u0080-\u{10FFFF}];

mode IN_STANDARD_STRING;
STANDARD_END: (~'\'' | '\'\'')* '\'' -> type(STRING), mode(DEFAULT_MODE);
STANDARD_UNCLOSED: (~'\'' | '\'\'')* EOF -> type(UNCLOSED), mode(DEFAULT_MODE);

mode IN_ESCAPED_STRING;
ESCAPED_END: (~['\\] | '\\' . | '\'\'')* '\'' -> type(STRING), mode(DEFAULT_MODE);
ESCAPED_UNCLOSED: (~['\\] | '\\' . | '\'\'')* '\\'? EOF -> type(UNCLOSED), mode(DEFAULT_MODE);

mode IN_DOLLAR_STRING;
DOLLAR_END: '$' {endsDollarString()}? -> type(STRING), mode(DEFAULT_MODE);
DOLLAR_TEXT: (~'$'+ | '$') -> more;
DOLLAR_UNCLOSED: EOF -> type(UNCLOSED), mode(DEFAULT_MODE);

mode IN_COMMENT;
INNER_COMMENT_START: '/*' {isPostgresClient}? { ++commentDepth; } -> more;
INNER_COMMENT_END: '*/' {commentDepth > 1}? { --commentDepth; } -> more;
COMMENT_END: '*/' -> skip, mode(DEFAULT_MODE);
COMMENT_TEXT: (~[*/]+ | .) -> more;
COMMENT_UNCLOSED: EOF -> type(UNCLOSED), mode(DEFAULT_MODE);
