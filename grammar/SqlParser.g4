// The grammar of Bennu's SQL. AstBuilder, in src/sql/parser, turns the parse tree into the AST.
//
// Lists and chains of operators are loops, never recursion, so only brackets and CASE deepen the
// stack. AstBuilder applies operator precedence.
parser grammar SqlParser;

options { tokenVocab = SqlLexer; }

input: statement SEMICOLON* EOF;
loneExpression: expression EOF;
loneType: type EOF;

statement
    : updateStatistics  // This must precede dataStatement, which could read STATISTICS as a table.
    | dataStatement
    | explain
    | copy
    | createTable
    | dropTable
    | truncateTable
    | alterRange  // This must precede addColumns, which could read RANGE as a column name.
    | dropPartition
    | addColumns
    | dropColumns
    | setProperties
    | alterTable
    | createIndex
    | alterIndex
    | dropIndex
    | createSchema
    | dropSchema
    | useSchema
    | computeStatistics
    | backup
    | checkTables
    | createView
    | redefineView
    | dropView
    | rename
    | createSequence
    | dropSequence
    | createStream
    | dropStream
    | createPipeline
    | alterPipeline
    | dropPipeline
    | createFunction
    | dropFunction
    | show
    | describe
    | cursorStatement
    | transactionControl
    | setting
    | resetSetting
    | discard
    | prepared
    | comment
    | grant
    | alterOwner
    | alterSequence
    | lockTables
    | vacuum
    ;

dataStatement: query | insert | update | deleteRows;
explain
    : EXPLAIN (WITH REGIONS | OPEN copyOption (COMMA copyOption)* CLOSE | ANALYZE? VERBOSE?) dataStatement
    ;
prepared
    : PREPARE name (OPEN type (COMMA type)* CLOSE)? AS dataStatement
    | EXECUTE name (OPEN expressionList CLOSE)?
    | DEALLOCATE PREPARE? (name | ALL)
    ;

// Queries

query
    : with? queryTerm (setOperator queryTerm)* orderBy? limit? offset? (fetch | lateLimit = limit)?
      locking?
    ;
with: WITH RECURSIVE? commonTable (COMMA commonTable)*;
// The name after AS can only be MATERIALIZED.
commonTable: name nameList? AS (NOT? NAME)? OPEN query CLOSE;
setOperator: (UNION | INTERSECT | EXCEPT) (ALL | DISTINCT)?;
queryTerm: select | VALUES valuesRow (COMMA valuesRow)* | OPEN query CLOSE;
valuesRow: OPEN expressionList CLOSE;

select
    : SELECT (DISTINCT (ON OPEN distinctOn = expressionList CLOSE)? | ALL)?
      (selectList (FROM sourceList)? | FROM sourceList) where? (GROUP BY groupKeys)?
      (HAVING having = expression)? (WINDOW namedWindow (COMMA namedWindow)*)?
    ;
groupKeys: groupKey (COMMA groupKey)*;
// ROLLUP and CUBE are parsed as calls, and a list of keys in brackets as a row value.
groupKey: OPEN CLOSE | GROUPING SETS OPEN groupKeys CLOSE | expression;
sourceList: joinChain (COMMA joinChain)*;
joinChain: source join*;
join
    : (CROSS | ASOF (INNER | LEFT OUTER?)? | NATURAL? (INNER | (LEFT | RIGHT | FULL) OUTER?)?) JOIN source
      (ON expression | USING nameList)?
    ;
source
    : tableReference (OPEN dynamicColumn (COMMA dynamicColumn)* CLOSE)?
      (TABLESAMPLE OPEN expression CLOSE)?
    | LATERAL? OPEN query CLOSE (alias nameList?)?
    | LATERAL? tableName OPEN expressionList? CLOSE (WITH ORDINALITY)? (alias nameList?)?
    | tableName alias nameList
    | OPEN sourceList CLOSE
    | filePath alias?
    ;
filePath: STRING (OPEN copyOption (COMMA copyOption)* CLOSE)?;
dynamicColumn: columnName type;

selectList: selectItem (COMMA selectItem)*;
selectItem: (name DOT)* STAR | expression (alias | ASOF | AS label = reservedWord)?;
tableReference: ONLY? tableName alias?;
alias: AS name | bareAlias;
where: WHERE expression;
orderBy: ORDER BY sortKey (COMMA sortKey)*;
sortKey: expression (ASC | DESC)? (NULLS (FIRST | LAST))?;
limit: LIMIT (ALL | value);
offset: OFFSET (OPEN expressionList CLOSE EQUAL OPEN expressionList CLOSE | value (ROW | ROWS)?);
fetch: FETCH (FIRST | NEXT) value? (ROW | ROWS) ONLY;
count: WHOLE_NUMBER | BIND;
locking: FOR ((NO KEY)? UPDATE | KEY? SHARE) (OF name (COMMA name)*)? (NOWAIT | SKIP_ LOCKED)?;

namedWindow: name AS OPEN window CLOSE;
window: name?? (PARTITION BY expressionList)? orderBy? frame?;
frame: (ROWS | RANGE) (BETWEEN frameEdge AND frameEdge | frameEdge);
frameEdge: (UNBOUNDED | value) (PRECEDING | FOLLOWING) | CURRENT ROW;

cursorStatement
    : DECLARE cursor = name (NO? NAME)* CURSOR ((WITH | WITHOUT) HOLD)? FOR query
    | (OPEN_ | CLOSE_) cursor = name
    | CLOSE_ ALL
    | (FETCH | MOVE) direction = (NEXT | FIRST | LAST | NAME)? (ALL | MINUS? count)? (ROW | ROWS)?
      (FROM | IN)? cursor = name
    ;

// Writes

insert
    : with? verb = (UPSERT | INSERT) INTO tableName (AS name)? (OPEN insertColumn (COMMA insertColumn)* CLOSE)?
      partitionValues? (OVERRIDING (SYSTEM | USER) VALUE)? (query | DEFAULT VALUES)
      (onDuplicate | onConflict)? returning?
    ;
insertColumn: columnName type?;

onDuplicate: ON DUPLICATE KEY (IGNORE | (UPDATE | UPDATE_ONLY) assignment (COMMA assignment)*);
onConflict
    : ON CONFLICT (OPEN indexKey (COMMA indexKey)* CLOSE indexWhere = where? | ON CONSTRAINT name)?
      DO (NOTHING | UPDATE SET assignment (COMMA assignment)* updateWhere = where?)
    ;
update
    : with? verb = UPDATE tableReference SET assignment (COMMA assignment)* (FROM sourceList)? where?
      orderBy? limit? returning?
    ;
assignment: columnName EQUAL expression | OPEN columnList CLOSE EQUAL ROW? OPEN expressionList CLOSE;
deleteRows
    : with? verb = DELETE FROM tableReference (USING sourceList)? where? orderBy? limit? returning?
    ;
returning: RETURNING selectList;

// The options can also be written without brackets and commas, as in PostgreSQL's older syntax.
copy
    : COPY (tableName (OPEN columnList CLOSE)? | OPEN query CLOSE) (FROM | TO) (STDIN | STDOUT | path = term)
      WITH? (OPEN copyOption (COMMA copyOption)* CLOSE | bareCopyOption*)
    ;
copyOption: (name | NULL_) EQUAL? (ON | STAR | value)?;
bareCopyOption: (name | NULL_) (AS? STRING)?;

// Transactions

transactionControl
    : (BEGIN (TRANSACTION | WORK)? | START TRANSACTION) transactionModes?           # begin
    | (COMMIT | END | ROLLBACK | ABORT) (TRANSACTION | WORK)? (AND NO? CHAIN)?      # finish
    | (SAVEPOINT | RELEASE SAVEPOINT? | ROLLBACK (TRANSACTION | WORK)? TO SAVEPOINT?) name
                                                                                    # savepoint
    | SET (SESSION CHARACTERISTICS AS)? TRANSACTION transactionModes                # setTransaction
    | SET CONSTRAINTS (ALL | tableName (COMMA tableName)*) (DEFERRED | IMMEDIATE)   # setConstraints
    ;
transactionModes: transactionMode (COMMA? transactionMode)*;
transactionMode
    : ISOLATION LEVEL (SERIALIZABLE | REPEATABLE READ | READ (COMMITTED | UNCOMMITTED))
    | READ (ONLY | WRITE)
    | NOT? DEFERRABLE
    ;
lockTables: LOCK TABLE? ONLY? tableName (COMMA tableName)* (IN name+ MODE_)? NOWAIT?;

// Settings

setting: SET (SESSION | LOCAL)? settingName (EQUAL | TO)? settingValue (COMMA settingValue)*;
settingName: name ZONE | TRANSACTION ISOLATION LEVEL | SESSION NAME | columnName;
settingValue: ON | value;
resetSetting: RESET (settingName | ALL);
discard: DISCARD (TEMP | TEMPORARY | ALL | SEQUENCES | NAME) | UNLISTEN (STAR | name);

// Tables

createTable
    : CREATE ((GLOBAL | LOCAL)? (TEMP | TEMPORARY))? (IMMUTABLE | EXTERNAL | UNLOGGED)? TABLE ifNotExists?
      tableName tableElements? (WITH OPEN properties CLOSE)? onCommit? NOVERIFY? properties?
      (storageClause+ properties?)? splitPoints? (COLUMN_QUALIFIER_COUNTER OPEN expressionList CLOSE)?
      (AS query (WITH NO? DATA)?)?
    ;
onCommit: ON COMMIT ((PRESERVE | DELETE) ROWS | DROP);
tableElements: OPEN tableElement (COMMA tableElement | primaryKey)* CLOSE;
tableElement: columnDefinition | primaryKey | tableConstraint;
columnDefinition: columnName type columnOption*;
columnOption
    : (CONSTRAINT name)?
      (NOT? NULL_ | DEFAULT value | PRIMARY KEY keyOrder | UNIQUE deferral* | check | references | identity)
    | ROW_TIMESTAMP
    | ENCODED_QUALIFIER WHOLE_NUMBER
    | collation
    | GENERATED ALWAYS AS OPEN expression CLOSE STORED
    ;
identity: GENERATED (ALWAYS | BY DEFAULT) AS IDENTITY (OPEN sequenceOption* CLOSE)?;
tableConstraint
    : (CONSTRAINT name)?
      (check | UNIQUE OPEN columnList CLOSE deferral* | FOREIGN KEY OPEN columnList CLOSE references)
    ;
collation: COLLATE tableName;
check: CHECK OPEN expression CLOSE;
references: REFERENCES tableName nameList? (MATCH (FULL | SIMPLE))? referenceAction* deferral*;
referenceAction: ON (DELETE | UPDATE) (NO ACTION | RESTRICT | CASCADE | SET (NULL_ | DEFAULT));
deferral: NOT? DEFERRABLE | INITIALLY (DEFERRED | IMMEDIATE);
primaryKey: (CONSTRAINT name)? PRIMARY KEY OPEN keyColumn (COMMA keyColumn)* CLOSE;
keyColumn: columnName keyOrder;
keyOrder: (ASC | DESC)? ROW_TIMESTAMP?;
type
    : (name DOT)? typeName = name secondWord = (PRECISION | VARYING)?
      (OPEN WHOLE_NUMBER (COMMA WHOLE_NUMBER)? CLOSE)? ((WITH | WITHOUT) time = name ZONE)? arraySuffix?
    ;
arraySuffix: ARRAY | ARRAY? OPEN_SQUARE WHOLE_NUMBER? CLOSE_SQUARE;
properties: property (COMMA property)*;
property: columnName EQUAL value;
splitPoints: SPLIT ON OPEN expressionList CLOSE;

createView: CREATE VIEW ifNotExists? tableName (nameList | tableElements)? (AS query)? properties?;
redefineView: (ALTER | CREATE OR REPLACE) VIEW tableName nameList? AS query;
dropView: DROP VIEW ifExists? tableName (COMMA tableName)* (CASCADE | RESTRICT)?;
dropTable: DROP TABLE ifExists? tableName (COMMA tableName)* (CASCADE | RESTRICT)?;
truncateTable
    : TRUNCATE TABLE? ONLY? tableName (COMMA tableName)* ((PRESERVE | DROP) SPLITS)?
      ((RESTART | CONTINUE) IDENTITY)? (CASCADE | RESTRICT)?
    ;
addColumns
    : alter ADD COLUMN? ifNotExists? columnDefinition (COMMA columnDefinition)*
      properties? (CASCADE INDEX (ALL | name (COMMA name)*))?
    ;
dropColumns: alter DROP COLUMN ifExists? columnList;
setProperties: alter SET properties;

alter: ALTER (TABLE | VIEW) tableName;
alterTable: ALTER TABLE ifExists? ONLY? tableName alterAction (COMMA alterAction)*;
alterAction
    : ADD (tableConstraint (NOT VALID)? | primaryKey | COLUMN? ifNotExists? columnDefinition)
    | DROP (CONSTRAINT ifExists? name | COLUMN? ifExists? columnName) (CASCADE | RESTRICT)?
    | ALTER COLUMN? columnName columnChange
    | VALIDATE CONSTRAINT name
    ;
columnChange
    : (SET DATA)? TYPE type collation? (USING expression)?
    | SET DEFAULT value
    | DROP DEFAULT
    | (SET | DROP) NOT NULL_
    | ADD identity
    | DROP IDENTITY ifExists?
    ;

rename
    : ALTER kind = (TABLE | INDEX | SEQUENCE) ifExists? ONLY? table = tableName
      RENAME (TO newName = tableName | (COLUMN | CONSTRAINT)? columnName TO name)
    ;
vacuum
    : (VACUUM FULL? VERBOSE? ANALYZE? | ANALYZE VERBOSE?) (OPEN copyOption (COMMA copyOption)* CLOSE)?
      (tableName (COMMA tableName)*)?
    ;
updateStatistics: UPDATE STATISTICS tableName (ALL | INDEX | COLUMNS)? (SET properties)?;

// Partitions

storageClause
    : PARTITION BY partitionLevel (COMMA partitionLevel)*
    | PARTITIONED BY OPEN partitionColumn (COMMA partitionColumn)* CLOSE
    | STORED AS name
    | LOCATION value
    ;
partitionLevel
    : HASH nameList? PARTITIONS value
    | RANGE nameList? (OPEN (range (COMMA range)*)? CLOSE)?
    ;
range
    : PARTITION VALUE EQUAL only = value
    | PARTITION (lower = value before = (LESS | LESS_OR_EQUAL))? VALUES
      (after = (LESS | LESS_OR_EQUAL | GREATER | GREATER_OR_EQUAL) other = value)?
    ;
partitionColumn: name type?;
partitionValues: PARTITION OPEN partitionValue (COMMA partitionValue)* CLOSE;
partitionValue: name (EQUAL value)?;
alterRange: ALTER TABLE tableName (ADD ifNotExists? | DROP ifExists? | ARCHIVE | RESTORE) RANGE range;
dropPartition: ALTER TABLE tableName DROP ifExists? partitionValues;
backup: BACKUP TO value;
computeStatistics: COMPUTE INCREMENTAL? STATS tableName;

// Indexes and schemas

createIndex
    : CREATE UNIQUE? (UNCOVERED | LOCAL | FULLTEXT | INVERTED)? INDEX CONCURRENTLY? ifNotExists? index = name?
      ON ONLY? tableName (USING method = name)? OPEN indexKey (COMMA indexKey)* CLOSE
      (INCLUDE OPEN columnList CLOSE)? (WITH OPEN properties CLOSE)? where? ASYNC? properties? splitPoints?
    ;
indexKey: expression operatorClass = NAME? (ASC | DESC)? (NULLS (FIRST | LAST))?;
indexReference: ifExists? index = tableName (ON table = tableName)?;
alterIndex
    : ALTER INDEX indexReference
      ((USABLE | ACTIVE | UNUSABLE | DISABLE | REBUILD ALL?) ASYNC? (SET? properties)? | SET? properties)
    ;
dropIndex: DROP INDEX CONCURRENTLY? indexReference (COMMA tableName)* (CASCADE | RESTRICT)?;
checkTables: CHECK (TABLE tableName | DATABASE);

createSchema: CREATE SCHEMA ifNotExists? name;
dropSchema: DROP SCHEMA ifExists? name (CASCADE | RESTRICT)?;
useSchema: USE (DEFAULT | name);

// Comments and privileges

comment
    : COMMENT ON kind = (TABLE | VIEW | COLUMN | INDEX | SEQUENCE | SCHEMA | CONSTRAINT) columnName
      (ON tableName)? IS value
    ;
grant
    : (GRANT | REVOKE) (all = ALL PRIVILEGES? | privilege (COMMA privilege)*)
      ON (ALL kind = (TABLES | SEQUENCES) IN SCHEMA | kind = (TABLE | SEQUENCE | SCHEMA))?
      tableName (COMMA tableName)* (TO | FROM) name (COMMA name)* (CASCADE | RESTRICT)?
    ;
privilege: SELECT | name;
alterOwner: ALTER kind = (TABLE | VIEW | SEQUENCE | SCHEMA) tableName OWNER TO name;

ifExists: IF EXISTS;
ifNotExists: IF NOT EXISTS;

// Sequences, change streams and functions

createSequence: CREATE SEQUENCE ifNotExists? tableName sequenceOption*;

sequenceOption
    : (START WITH? | INCREMENT BY? | MINVALUE | MAXVALUE | CACHE) value
    | CYCLE
    | NO (MINVALUE | MAXVALUE | CYCLE)
    | AS type
    | RESTART (WITH? value)?
    | OWNED BY columnName
    | SEQUENCE NAME tableName
    ;

alterSequence: ALTER SEQUENCE ifExists? tableName sequenceOption+;

dropSequence: DROP SEQUENCE ifExists? tableName (COMMA tableName)* (CASCADE | RESTRICT)?;

createStream: CREATE CDC ifNotExists? name ON tableName (INCLUDE nameList)? properties?;

dropStream: DROP CDC ifExists? name ON tableName;

createPipeline
    : CREATE PIPELINE ifNotExists? name FROM
      (from = topic (OPEN field (COMMA field)* CLOSE)? INTO tableName nameList? (AS? query)? | tableName INTO topic)
    ;
topic: KAFKA OPEN copyOption (COMMA copyOption)* CLOSE;
field: name type;
alterPipeline: ALTER PIPELINE name (PAUSE | RESUME (SKIP_ MISSING)? | CLEAR ERRORS);
dropPipeline: DROP PIPELINE ifExists? name;

createFunction
    : CREATE (OR REPLACE)? TEMPORARY? FUNCTION name OPEN (parameter (COMMA parameter)*)? CLOSE
      RETURNS type AS symbol = value (USING (LIBRARY library = value | JAR STRING))?
    ;

parameter
    : type CONSTANT? (DEFAULTVALUE EQUAL omitted = value)? (MINVALUE EQUAL lowest = value)?
      (MAXVALUE EQUAL highest = value)?
    ;

dropFunction: DROP FUNCTION ifExists? name;

show
    : SHOW (TABLES (IN name)? | SCHEMAS) (LIKE value)?
    | SHOW (CREATE (TABLE | VIEW) | RANGE? PARTITIONS) tableName
    | SHOW SPLITS tableName (LIMIT value)?
    | SHOW (settingName | ALL)
    ;
describe: (DESCRIBE | SUMMARIZE) (query | tableName | filePath);

// Expressions

expressionList: expression (COMMA expression)*;
expression: condition (connectives += (AND | OR) condition)*;
condition: NOT* value test*;
test
    : comparison = (EQUAL | NOT_EQUAL | LESS | LESS_OR_EQUAL | GREATER | GREATER_OR_EQUAL)
      (quantifier = (ANY | SOME | ALL) OPEN (query | value) CLOSE | value)
    | IS NOT? (NULL_ | TRUE | FALSE | UNKNOWN | DISTINCT FROM value)
    | ISNULL
    | NOTNULL
    | NOT? (LIKE | ILIKE) quantifier = (ANY | SOME | ALL) OPEN value CLOSE
    | NOT? (LIKE | ILIKE | SIMILAR TO) value (ESCAPE value)?
    | NOT? BETWEEN value AND value
    | NOT? IN (OPEN (query | expressionList) CLOSE | BIND)
    ;
value
    : operand (operators += (PLUS | MINUS | STAR | SLASH | PERCENT | CARET | OTHER_OPERATOR | CONCATENATE) operand)*
    ;
operand: signs += (PLUS | MINUS | OTHER_OPERATOR)* term postfix*;
postfix
    : OPEN_SQUARE (index = value | lower = value? COLON upper = value?) CLOSE_SQUARE
    | DOUBLE_COLON type
    | collation
    | AT name ZONE term (DOUBLE_COLON type)?
    ;
term
    : token = (WHOLE_NUMBER | DECIMAL_NUMBER | DOUBLE_NUMBER | STRING | NULL_ | TRUE | FALSE | BIND)
                                                                                    # simpleTerm
    | BINARY_STRING STRING*                                                         # binaryLiteral
    | INTERVAL amount = (STRING | WHOLE_NUMBER | BIND) INTERVAL_UNIT (TO name)?   # interval
    | ARRAY OPEN_SQUARE expressionList? CLOSE_SQUARE                                # array
    | (EXISTS | ARRAY)? OPEN query CLOSE                                            # subquery
    | ((NEXT | CURRENT) VALUE | NEXT count VALUES) FOR tableName                    # sequenceValue
    | type STRING                                                                   # typedLiteral
    | POSITION OPEN value IN value CLOSE                                            # position
    | TRIM OPEN side = (LEADING | TRAILING | BOTH)? unwanted = value?
      FROM value CLOSE                                                              # trim
    | tableName OPEN (STAR | namedArguments | (DISTINCT | ALL)? expressionList fromFor? orderBy?)? CLOSE
      withinGroup? (FILTER OPEN where CLOSE)? over?                                 # call
    | columnName                                                                    # column
    | OPEN expressionList CLOSE (DOT name)?                                         # brackets
    | CAST OPEN expression AS type CLOSE                                            # cast
    | CASE subject = expression? caseArm+ (ELSE otherwise = expression)? END        # caseTerm
    ;
fromFor: (PLACING expression)? FROM expression (FOR expression)? | FOR expression;
namedArguments: name ARROW expression (COMMA name ARROW expression)*;
withinGroup: WITHIN GROUP OPEN ORDER BY expression (ASC | DESC)? CLOSE;
over: OVER (name | OPEN window CLOSE);
caseArm: WHEN expression THEN expression;

// Names

tableName: name (DOT name)?;
nameList: OPEN name (COMMA name)* CLOSE;
columnList: columnName (COMMA columnName)*;
columnName: name (DOT (name | reservedWord))*;
name: NAME | QUOTED_NAME | plainWord | clauseWord;
bareAlias: NAME | QUOTED_NAME | plainWord;

clauseWord
    : ASOF | CROSS | END | ESCAPE | EXCEPT | FETCH | FULL | INNER | INTERSECT | ISNULL | LEFT | LIMIT
    | NATURAL | NOTNULL | OFFSET | OUTER | RETURNING | RIGHT | SET | TABLESAMPLE | USING | WINDOW
    ;

reservedWord
    : ALL | AND | AS | BETWEEN | CASE | CAST | CONSTRAINT | DISTINCT | ELSE | EXISTS | FALSE | FROM | GROUP
    | HAVING | ILIKE | IN | INTO | IS | JOIN | LIKE | NOT | NULL_ | ON | OR | ORDER | PRIMARY | SELECT | THEN
    | TRUE | UNION | VALUES | WHEN | WHERE | WITH
    ;

plainWord
    : ABORT | ACTION | ACTIVE | ADD | ALTER | ALWAYS | ANALYZE | ANY | ARCHIVE | ARRAY | ASC | ASYNC
    | AT | BACKUP | BEGIN | BOTH | BY | CACHE | CASCADE | CDC | CHAIN | CHARACTERISTICS | CHECK
    | CLEAR | CLOSE_ | COLLATE | COLUMN | COLUMNS | COLUMN_QUALIFIER_COUNTER | COMMENT | COMMIT
    | COMMITTED | COMPUTE | CONCURRENTLY | CONFLICT | CONSTANT | CONSTRAINTS | CONTINUE | COPY
    | CREATE | CURRENT | CURSOR | CYCLE | DATA | DATABASE | DEALLOCATE | DECLARE | DEFAULT
    | DEFAULTVALUE | DEFERRABLE | DEFERRED | DELETE | DESC | DESCRIBE | DISABLE | DISCARD | DO
    | DROP | DUPLICATE | ENCODED_QUALIFIER | ERRORS | EXECUTE | EXPLAIN | EXTERNAL | FILTER | FIRST
    | FOLLOWING | FOR | FOREIGN | FULLTEXT | FUNCTION | GENERATED | GLOBAL | GRANT | GROUPING | HASH
    | HOLD | IDENTITY | IF | IGNORE | IMMEDIATE | IMMUTABLE | INCLUDE | INCREMENT | INCREMENTAL
    | INDEX | INITIALLY | INSERT | INTERVAL | INVERTED | ISOLATION | JAR | KAFKA | KEY | LAST
    | LATERAL | LEADING | LEVEL | LIBRARY | LOCAL | LOCATION | LOCK | LOCKED | MATCH | MAXVALUE
    | MINVALUE | MISSING | MODE_ | MOVE | NEXT | NO | NOTHING | NOVERIFY | NOWAIT | NULLS | OF
    | ONLY | OPEN_ | ORDINALITY | OVER | OVERRIDING | OWNED | OWNER | PARTITION | PARTITIONED
    | PARTITIONS | PAUSE | PIPELINE | PLACING | POSITION | PRECEDING | PRECISION | PREPARE
    | PRESERVE | PRIVILEGES | RANGE | READ | REBUILD | RECURSIVE | REFERENCES | REGIONS | RELEASE
    | RENAME | REPEATABLE | REPLACE | RESET | RESTART | RESTORE | RESTRICT | RESUME | RETURNS
    | REVOKE | ROLLBACK | ROW | ROWS | ROW_TIMESTAMP | SAVEPOINT | SCHEMA | SCHEMAS | SEQUENCE
    | SEQUENCES | SERIALIZABLE | SESSION | SETS | SHARE | SHOW | SIMILAR | SIMPLE | SKIP_ | SOME
    | SPLIT | SPLITS | START | STATISTICS | STATS | STDIN | STDOUT | STORED | SUMMARIZE | SYSTEM
    | TABLE | TABLES | TEMP | TEMPORARY | TO | TRAILING | TRANSACTION | TRIM | TRUNCATE | TYPE
    | UNBOUNDED | UNCOMMITTED | UNCOVERED | UNIQUE | UNKNOWN | UNLISTEN | UNLOGGED | UNUSABLE
    | UPDATE | UPDATE_ONLY | UPSERT | USABLE | USE | USER | VACUUM | VALID | VALIDATE | VALUE
    | VARYING | VERBOSE | VIEW | WITHIN | WITHOUT | WORK | WRITE | ZONE
    ;
