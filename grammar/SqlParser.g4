// Bennu's SQL. src/parser turns the parse tree into the AST.
//
// Lists and chains of operators are loops, never recursion, so only brackets and CASE deepen the
// stack. The AST builder applies the precedence of operators.
parser grammar SqlParser;

options { tokenVocab = SqlLexer; }

input: statement SEMICOLON? EOF;
loneExpression: expression EOF;

statement
    : dataStatement
    | explain
    | createTable
    | dropTable
    | truncateTable
    | addColumns
    | dropColumns
    | setProperties
    | createIndex
    | alterIndex
    | dropIndex
    | createSchema
    | dropSchema
    | useSchema
    | updateStatistics
    | checkTables
    | transactionControl
    ;

dataStatement: query | insert | update | deleteRows;
explain: EXPLAIN (WITH REGIONS | ANALYZE)? dataStatement;

// Queries

query: select orderBy? limit? offset? (fetch | lateLimit = limit)?;
select
    : SELECT (DISTINCT | ALL)? selectList (FROM tableReference)? where?
      (GROUP BY expressionList)? (HAVING having = expression)?
    ;
selectList: selectItem (COMMA selectItem)*;
selectItem: (name DOT)* STAR | expression alias?;
tableReference: tableName alias?;
alias: AS name | bareAlias;
where: WHERE expression;
orderBy: ORDER BY sortKey (COMMA sortKey)*;
sortKey: expression (ASC | DESC)? (NULLS (FIRST | LAST))?;
limit: LIMIT count;
offset: OFFSET (count (ROW | ROWS)? | OPEN expressionList CLOSE EQUAL OPEN expressionList CLOSE);
fetch: FETCH (FIRST | NEXT) count? (ROW | ROWS) ONLY;
count: WHOLE_NUMBER | BIND;

// Writes

insert
    : (UPSERT | INSERT) INTO tableName (OPEN columnList CLOSE)?
      (VALUES valuesRow (COMMA valuesRow)* | query) returning?
    ;
valuesRow: OPEN expressionList CLOSE;
update: UPDATE tableReference SET assignment (COMMA assignment)* where? orderBy? limit? returning?;
assignment: columnName EQUAL expression;
deleteRows: DELETE FROM tableReference where? orderBy? limit? returning?;
returning: RETURNING selectList;

transactionControl: (BEGIN | COMMIT | ROLLBACK) (TRANSACTION | WORK)? | START TRANSACTION;

// Tables

createTable
    : CREATE IMMUTABLE? TABLE ifNotExists? tableName
      (OPEN tableElement (COMMA tableElement | primaryKey)* CLOSE)? NOVERIFY? properties? splitPoints?
      (COLUMN_QUALIFIER_COUNTER OPEN expressionList CLOSE)? (AS query)?
    ;
tableElement: columnDefinition | primaryKey;
columnDefinition: columnName type columnOption*;
columnOption
    : NOT? NULL_
    | DEFAULT value
    | PRIMARY KEY keyOrder
    | ENCODED_QUALIFIER WHOLE_NUMBER
    ;
primaryKey: (CONSTRAINT name)? PRIMARY KEY OPEN keyColumn (COMMA keyColumn)* CLOSE;
keyColumn: columnName keyOrder;
keyOrder: (ASC | DESC)? ROW_TIMESTAMP?;
type: name PRECISION? (OPEN WHOLE_NUMBER (COMMA WHOLE_NUMBER)? CLOSE)?;
properties: property (COMMA property)*;
property: columnName EQUAL value;
splitPoints: SPLIT ON OPEN expressionList CLOSE;

dropTable: DROP TABLE ifExists? tableName CASCADE?;
truncateTable: TRUNCATE TABLE tableName ((PRESERVE | DROP) SPLITS)?;
addColumns
    : ALTER TABLE tableName ADD COLUMN? ifNotExists? columnDefinition (COMMA columnDefinition)*
      properties? (CASCADE INDEX (ALL | name (COMMA name)*))?
    ;
dropColumns: ALTER TABLE tableName DROP COLUMN ifExists? columnList;
setProperties: ALTER TABLE tableName SET properties;
updateStatistics: UPDATE STATISTICS tableName (ALL | INDEX | COLUMNS)? (SET properties)?;

// Indexes and schemas

createIndex
    : CREATE UNIQUE? (UNCOVERED | LOCAL)? INDEX ifNotExists? name ON tableName
      OPEN indexKey (COMMA indexKey)* CLOSE (INCLUDE OPEN columnList CLOSE)? where? ASYNC?
      properties? splitPoints?
    ;
indexKey: expression (ASC | DESC)?;
indexReference: ifExists? index = tableName (ON table = tableName)?;
alterIndex
    : ALTER INDEX indexReference
      ((USABLE | ACTIVE | UNUSABLE | DISABLE | REBUILD ALL?) ASYNC? (SET? properties)? | SET? properties)
    ;
dropIndex: DROP INDEX indexReference;
checkTables: CHECK (TABLE tableName | DATABASE);

createSchema: CREATE SCHEMA ifNotExists? name;
dropSchema: DROP SCHEMA ifExists? name CASCADE?;
useSchema: USE (DEFAULT | name);

ifExists: IF EXISTS;
ifNotExists: IF NOT EXISTS;

// Expressions

expressionList: expression (COMMA expression)*;
expression: condition (connectives += (AND | OR) condition)*;
condition: NOT* value test?;
test
    : comparison = (EQUAL | NOT_EQUAL | LESS | LESS_OR_EQUAL | GREATER | GREATER_OR_EQUAL) value
    | IS NOT? (NULL_ | TRUE | FALSE | DISTINCT FROM value)
    | NOT? (LIKE | ILIKE) value (ESCAPE value)?
    | NOT? BETWEEN value AND value
    | NOT? IN OPEN expressionList CLOSE
    ;
value: operand (operators += (PLUS | MINUS | STAR | SLASH | PERCENT | CONCATENATE) operand)*;
operand: signs += (PLUS | MINUS)* term;
term
    : token = (WHOLE_NUMBER | DECIMAL_NUMBER | DOUBLE_NUMBER | STRING | NULL_ | TRUE | FALSE | BIND)
                                                                                    # simpleTerm
    | BINARY_STRING STRING*                                                         # binaryLiteral
    | name STRING                                                                   # typedLiteral
    | name OPEN (STAR | (DISTINCT | ALL)? expressionList)? CLOSE                    # call
    | columnName                                                                    # column
    | OPEN expressionList CLOSE                                                     # brackets
    | CAST OPEN expression AS type CLOSE                                            # cast
    | CASE subject = expression? caseArm+ (ELSE otherwise = expression)? END        # caseTerm
    ;
caseArm: WHEN expression THEN expression;

// Names

tableName: name (DOT name)?;
columnList: columnName (COMMA columnName)*;
columnName: name (DOT name)*;
name: NAME | QUOTED_NAME | plainWord | clauseWord;
bareAlias: NAME | QUOTED_NAME | plainWord;

clauseWord
    : CROSS | END | ESCAPE | EXCEPT | FETCH | FULL | INNER | INTERSECT | LEFT | LIMIT | OFFSET
    | OUTER | RETURNING | RIGHT | SET | USING
    ;

plainWord
    : ACTIVE | ADD | ALTER | ANALYZE | ASC | ASYNC | BEGIN | BY | CASCADE | CHECK | COLUMN
    | COLUMNS | COLUMN_QUALIFIER_COUNTER | COMMIT | CREATE | DATABASE | DEFAULT | DELETE | DESC
    | DISABLE | DROP | ENCODED_QUALIFIER | EXPLAIN | FIRST | IF | IMMUTABLE | INCLUDE | INDEX
    | INSERT | KEY | LAST | LOCAL | NEXT | NOVERIFY | NULLS | ONLY | PRECISION | PRESERVE
    | REBUILD | REGIONS | ROLLBACK | ROW | ROWS | ROW_TIMESTAMP | SCHEMA | SPLIT | SPLITS | START
    | STATISTICS | TABLE | TRANSACTION | TRUNCATE | UNCOVERED | UNIQUE | UNUSABLE | UPDATE
    | UPSERT | USABLE | USE | WORK
    ;
