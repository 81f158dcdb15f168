// The tokens of Bennu's SQL. Every character belongs to some token, so none is skipped unseen.
lexer grammar SqlLexer;

options { caseInsensitive = true; }

channels { HINTS }

// Reserved words.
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

// Words that may be names, but not an alias without AS. See clauseWord in SqlParser.g4.
CROSS: 'CROSS';
END: 'END';
ESCAPE: 'ESCAPE';
EXCEPT: 'EXCEPT';
FETCH: 'FETCH';
FULL: 'FULL';
INNER: 'INNER';
INTERSECT: 'INTERSECT';
LEFT: 'LEFT';
LIMIT: 'LIMIT';
OFFSET: 'OFFSET';
OUTER: 'OUTER';
RETURNING: 'RETURNING';
RIGHT: 'RIGHT';
SET: 'SET';
USING: 'USING';

// Words that may be any name. See plainWord in SqlParser.g4.
ADD: 'ADD';
ALTER: 'ALTER';
ANALYZE: 'ANALYZE';
ASC: 'ASC';
ASYNC: 'ASYNC';
BEGIN: 'BEGIN';
BY: 'BY';
CASCADE: 'CASCADE';
COLUMN: 'COLUMN';
COLUMNS: 'COLUMNS';
COLUMN_QUALIFIER_COUNTER: 'COLUMN_QUALIFIER_COUNTER';
COMMIT: 'COMMIT';
CREATE: 'CREATE';
DEFAULT: 'DEFAULT';
DELETE: 'DELETE';
DESC: 'DESC';
DROP: 'DROP';
ENCODED_QUALIFIER: 'ENCODED_QUALIFIER';
EXPLAIN: 'EXPLAIN';
FIRST: 'FIRST';
IF: 'IF';
IMMUTABLE: 'IMMUTABLE';
INCLUDE: 'INCLUDE';
INDEX: 'INDEX';
INSERT: 'INSERT';
KEY: 'KEY';
LAST: 'LAST';
LOCAL: 'LOCAL';
NEXT: 'NEXT';
NOVERIFY: 'NOVERIFY';
NULLS: 'NULLS';
ONLY: 'ONLY';
PRECISION: 'PRECISION';
PRESERVE: 'PRESERVE';
REGIONS: 'REGIONS';
ROLLBACK: 'ROLLBACK';
ROW: 'ROW';
ROWS: 'ROWS';
ROW_TIMESTAMP: 'ROW_TIMESTAMP';
SCHEMA: 'SCHEMA';
SPLIT: 'SPLIT';
SPLITS: 'SPLITS';
START: 'START';
STATISTICS: 'STATISTICS';
TABLE: 'TABLE';
TRANSACTION: 'TRANSACTION';
TRUNCATE: 'TRUNCATE';
UNCOVERED: 'UNCOVERED';
UNIQUE: 'UNIQUE';
UPDATE: 'UPDATE';
UPSERT: 'UPSERT';
USE: 'USE';
WORK: 'WORK';

OPEN: '(';
CLOSE: ')';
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
CONCATENATE: '||';

BIND: '?' | ':' DIGITS;
WHOLE_NUMBER: DIGITS;
DECIMAL_NUMBER: DIGITS? '.' DIGITS;
DOUBLE_NUMBER: DIGITS '.' | (DIGITS '.'? | DIGITS? '.' DIGITS) 'E' [+-]? DIGITS;
STRING: '\'' (~['\\] | '\\' . | '\'\'')* '\'';
BINARY_STRING: [XB] '\'' ~'\''* '\'';
NAME: NAME_START NAME_PART*;
QUOTED_NAME: '"' (~'"' | '""')* '"';

HINT: '/*+' .*? '*/' -> channel(HINTS);
BLOCK_COMMENT: '/*' .*? '*/' -> skip;
LINE_COMMENT: ('--' | '//') ~[\r\n]* -> skip;
SPACE: [ \t\r\n\f\u000B]+ -> skip;

UNCLOSED: '/*' | '\'' | '"';
STRAY_CHARACTER: .;

fragment DIGITS: [0-9]+;
fragment NAME_START options { caseInsensitive = false; }: [\p{L}_];
fragment NAME_PART options { caseInsensitive = false; }: [A-Za-z0-9_\u0080-\u{10FFFF}];
