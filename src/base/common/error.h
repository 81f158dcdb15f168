// The list of all error codes, and the functions that throw them.
#pragma once

#include <bennu/sql_exception.h>
#include <fmt/format.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace bennu {

// The numbers are Apache Phoenix's, except for StatementClosed, Cancelled and the codes from 9000
// to 9999, which are Bennu's own.
enum class ErrorCode : std::uint16_t {
  Io = 101,
  MalformedUrl = 102,
  CannotOpen = 103,
  IllegalData = 201,
  DivisionByZero = 202,
  TypeMismatch = 203,
  ValueNotConstant = 204,
  ValueTooLarge = 206,
  LengthRequired = 207,
  LengthNotPositive = 208,
  PrecisionOutOfRange = 209,
  Arithmetic = 212,
  ArgumentOutOfRange = 213,
  SeveralRows = 215,
  SubqueryColumns = 216,
  ConstraintViolated = 218,
  TableChanged = 301,
  SubqueryInIndex = 303,
  BeforeFirstRow = 401,
  PastLastRow = 402,
  AmbiguousTable = 501,
  AmbiguousColumn = 502,
  ColumnNotFound = 504,
  ReadOnlyTable = 505,
  KeyColumnDropped = 506,
  SecondPrimaryKey = 510,
  OrderByNotInDistinct = 511,
  BadKeyColumn = 512,
  DuplicateColumn = 514,
  ReadOnlyConnection = 518,
  BadElementType = 519,
  AggregateInIndex = 520,
  NonDeterministicIndex = 521,
  ConstantIndex = 522,
  Conflict = 523,
  UnionColumnCounts = 525,
  UnionColumnTypes = 526,
  SecondRowTimestamp = 527,
  RowTimestampOutsideKey = 528,
  RowTimestampAdded = 529,
  RowTimestampType = 530,
  RowTimestampOnView = 531,
  NegativeScn = 532,
  NotComparable = 539,
  MalformedJson = 540,
  Syntax = 601,
  SchemaExists = 721,
  SchemaNotFound = 722,
  SchemaNotEmpty = 723,

  ScnWithRowTimestamp = 901,
  ScnWithIndex = 903,
  OutOfMemory = 999,
  LoneKeyNullable = 1000,
  FamilyNotFound = 1001,
  KeyColumnHasFamily = 1003,
  AddedKeyNotNull = 1006,
  ChangeNotAllowed = 1010,
  TableNotFound = 1012,
  TableExists = 1013,
  OperatorType = 1014,
  AggregateInGroupBy = 1016,
  AggregateNotAllowed = 1017,
  ColumnNotGrouped = 1018,
  ValueCountMismatch = 1020,
  SaltOutOfRange = 1021,
  SaltAltered = 1024,
  BadIndexStateChange = 1028,
  TenantCreatesTable = 1030,
  DefaultNotConstant = 1031,
  DefaultFamilyAltered = 1034,
  BadTenantKey = 1040,
  BadTenantId = 1041,
  IndexNotFound = 1042,
  ConstantViewCondition = 1045,
  ContradictsView = 1046,
  TooManyIndexes = 1047,
  StarWithoutTable = 1057,
  IndexWithRowTimestamp = 1088,
  ResultSetClosed = 1101,
  NotAQuery = 1103,
  IsAQuery = 1104,
  SplitNotConstant = 1105,
  LocalIndexSplit = 1109,
  LocalIndexSalted = 1110,
  ConnectionClosed = 1111,
  StatementClosed = 1112,
  GuidepostWidthOnIndex = 1139,
  TenantTruncates = 1158,
  TruncateView = 1159,
  TruncateSystemTable = 1160,
  DropSplitsOnSalted = 1161,
  SequenceExists = 1200,
  SequenceNotFound = 1201,
  SequenceNotAllowed = 1205,
  NoCurrentValue = 1206,
  MinimumAboveMaximum = 1210,
  StartOutsideLimits = 1211,
  SequenceAtMaximum = 1212,
  SequenceAtMinimum = 1213,
  ZeroIncrement = 1214,
  BadValueCount = 1215,
  BlockOfCyclingSequence = 1216,
  OnDuplicateSetsKey = 1218,
  OnDuplicateImmutable = 1219,
  OnDuplicateRepeats = 1221,
  OnDuplicateAggregate = 1222,
  OnDuplicateWithScn = 1223,
  PositionOutOfRange = 2003,
  BindNotSet = 2004,
  OffsetNotKey = 2014,
  OffsetNotAllowed = 2016,
  TimedOut = 6000,
  FunctionNotFound = 6001,
  FunctionExists = 6002,
  Cancelled = 6004,
  NotSupported = 9001,
  LimitExceeded = 9002,
  BadProperty = 9003,
  Corruption = 9004,
  TransactionInProgress = 9005,
  BadCursor = 9006,
  HistoryGone = 9007,
  FunctionFailed = 9008,
  NotPrivileged = 9009,
  NoTransaction = 9010,
  SavepointNotFound = 9011,
  LockNotAvailable = 9012,
  TransactionFailed = 9013,
  ConstraintNotFound = 9014,
  ConstraintExists = 9015,
  InvalidForeignKey = 9016,
  GeneratedAlways = 9017,
  NoConflictTarget = 9018,
  CommitInDoubt = 9019,
  TakenOver = 9020,
  PipelineNotFound = 9021,
  PipelineExists = 9022,
  StreamExists = 10963,
};

// A position in a statement's text. Lines and characters count from 1, and zero means no position.
struct Position {
  int line = 0;
  int column = 0;
};

// If `details` has no PostgreSQL state, the error gets the usual one for its code.
[[nodiscard]] SQLException makeError(ErrorCode code, std::string_view reason, Position at = {},
                                     ErrorDetails details = {});

// Returns a copy of `error` with another reason.
[[nodiscard]] SQLException withReason(const SQLException& error, std::string_view reason);

// Returns a copy of `error` with the position `at`, unless the error already has a position.
[[nodiscard]] SQLException withPosition(const SQLException& error, Position at);

[[nodiscard]] inline bool hasCode(const SQLException& error, ErrorCode code) {
  return error.getErrorCode() == static_cast<int>(code);
}

// Returns the code of the exception being handled, or -1 if it is not an SQLException. It must be
// called while an exception is being handled.
[[nodiscard]] int codeOfCurrentError() noexcept;

// This function is out of line and cold, so that an error check costs a hot loop only a branch.
[[noreturn, gnu::cold]] void throwFormatted(ErrorCode code, Position at, fmt::string_view format,
                                            fmt::format_args arguments);

// Throws an SQLException with a formatted message. failAt() also records a position.
template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, const Args&... args) {
  throwFormatted(code, {}, format.get(), fmt::make_format_args(args...));
}

template <typename... Args>
[[noreturn]] void failAt(Position at, ErrorCode code, fmt::format_string<Args...> format,
                         const Args&... args) {
  throwFormatted(code, at, format.get(), fmt::make_format_args(args...));
}

// These two functions throw an error to which PostgreSQL gives a more specific state than the usual
// one for its code.
template <typename... Args>
[[noreturn]] void failWith(const ErrorDetails& details, ErrorCode code,
                           fmt::format_string<Args...> format, const Args&... args) {
  throw makeError(code, fmt::vformat(format.get(), fmt::make_format_args(args...)), {}, details);
}

template <typename... Args>
[[noreturn]] void failAs(std::string_view state, Position at, ErrorCode code,
                         fmt::format_string<Args...> format, const Args&... args) {
  throw makeError(code, fmt::vformat(format.get(), fmt::make_format_args(args...)), at,
                  {std::string(state)});
}

}  // namespace bennu
