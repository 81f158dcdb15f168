#include "base/common/error.h"

#include <algorithm>
#include <string>

#include "base/common/postgres_states.h"

namespace bennu {
namespace {

std::string_view sqlStateOf(ErrorCode code) {
  using enum ErrorCode;
  switch (code) {
    case Io: return "08000";
    case MalformedUrl: return "08001";
    case CannotOpen: return "08004";
    case IllegalData: return "22000";
    case DivisionByZero:
    case Arithmetic: return "22012";
    case TypeMismatch: return "22005";
    case SeveralRows: return "22015";
    case SubqueryColumns: return "22016";
    case SubqueryInIndex: return "23101";
    case BadElementType: return "42896";
    case UnionColumnCounts: return "42902";
    case UnionColumnTypes: return "42903";
    case NotComparable: return "42915";
    case MalformedJson: return "42916";
    case BadCursor: return "24000";
    case SecondRowTimestamp: return "42904";
    case RowTimestampOutsideKey: return "42905";
    case RowTimestampAdded: return "42906";
    case RowTimestampType: return "42907";
    case RowTimestampOnView: return "42908";
    case NegativeScn: return "42909";
    case ScnWithRowTimestamp: return "43M12";
    case ScnWithIndex: return "43M14";
    case TenantCreatesTable: return "42Y89";
    case BadTenantKey: return "42Y96";
    case BadTenantId: return "42Y97";
    case ConstantViewCondition: return "43A02";
    case ContradictsView: return "43A03";
    case IndexWithRowTimestamp: return "44A19";
    case TenantTruncates: return "XCL58";
    case TruncateView: return "XCL59";
    case SequenceExists: return "42Z00";
    case SequenceNotFound: return "42Z01";
    case SequenceNotAllowed: return "42Z05";
    case NoCurrentValue: return "42Z06";
    case MinimumAboveMaximum: return "42Z10";
    case StartOutsideLimits: return "42Z11";
    case SequenceAtMaximum: return "42Z12";
    case SequenceAtMinimum: return "42Z13";
    case ZeroIncrement: return "42Z14";
    case BadValueCount: return "42Z15";
    case BlockOfCyclingSequence: return "42Z16";
    case OnDuplicateSetsKey: return "42Z18";
    case OnDuplicateImmutable: return "42Z19";
    case OnDuplicateRepeats: return "42Z21";
    case OnDuplicateAggregate: return "42Z22";
    case OnDuplicateWithScn: return "42Z23";
    case FunctionExists: return "42F02";
    case HistoryGone: return "72000";
    case FunctionFailed: return "38000";
    case NotPrivileged: return "42501";
    case StreamExists: return "44A45";

    case ValueNotConstant: return "22008";
    case ValueTooLarge:
    case PrecisionOutOfRange:
    case ArgumentOutOfRange: return "22003";
    case LengthRequired: return "22004";
    case LengthNotPositive: return "22006";
    case ConstraintViolated: return "23018";
    case TableChanged: return "23000";
    case BeforeFirstRow: return "24015";
    case PastLastRow: return "24016";
    case AmbiguousColumn: return "42702";
    case ColumnNotFound: return "42703";
    case AmbiguousTable:
    case ReadOnlyTable: return "42000";
    case KeyColumnDropped: return "42817";
    case SecondPrimaryKey: return "42889";
    case OrderByNotInDistinct: return "42890";
    case BadKeyColumn: return "42891";
    case DuplicateColumn: return "42892";
    case ReadOnlyConnection: return "25502";
    case AggregateInIndex: return "42897";
    case NonDeterministicIndex: return "42898";
    case ConstantIndex: return "42899";
    case Conflict: return "42900";
    case Syntax: return "42P00";
    case SchemaExists:
    case TableExists: return "42M04";
    case SchemaNotFound: return "43M05";
    case SchemaNotEmpty: return "43M06";

    case OutOfMemory: return "50M01";
    case LoneKeyNullable: return "42I00";
    case FamilyNotFound: return "42I01";
    case KeyColumnHasFamily: return "42J01";
    case AddedKeyNotNull: return "42J04";
    case ChangeNotAllowed: return "42M01";
    case TableNotFound: return "42M03";
    case OperatorType: return "42Y01";
    case AggregateInGroupBy:
    case AggregateNotAllowed: return "42Y26";
    case ColumnNotGrouped: return "42Y27";
    case ValueCountMismatch: return "42Y60";
    case SaltOutOfRange: return "42Y80";
    case SaltAltered: return "42Y82";
    case BadIndexStateChange: return "42Y87";
    case DefaultNotConstant: return "42Y90";
    case DefaultFamilyAltered: return "42Y93";
    case IndexNotFound: return "42M06";
    case TooManyIndexes: return "43A04";
    case StarWithoutTable: return "42Y10";
    case ResultSetClosed: return "XCL01";
    case NotAQuery: return "XCL03";
    case IsAQuery: return "XCL04";
    case SplitNotConstant: return "XCL05";
    case LocalIndexSplit: return "XCL09";
    case LocalIndexSalted: return "XCL10";
    case ConnectionClosed: return "XCL11";
    case StatementClosed: return "XCL12";
    case GuidepostWidthOnIndex: return "XCL39";
    case TruncateSystemTable: return "XCL60";
    case DropSplitsOnSalted: return "XCL61";
    case PositionOutOfRange: return "INT04";
    case BindNotSet: return "INT05";
    case OffsetNotKey: return "INT16";
    case OffsetNotAllowed: return "INT18";
    case TimedOut: return "TIM01";
    case FunctionNotFound: return "42F01";
    case Cancelled: return "57014";
    case NotSupported: return "0A000";
    case LimitExceeded: return "54000";
    case BadProperty: return "22023";
    case Corruption: return "XX001";
    case TransactionInProgress: return "25001";
    case NoTransaction: return "25P01";
    case SavepointNotFound: return "3B001";
    case LockNotAvailable: return "55P03";
    case TransactionFailed: return "25P02";
    case PipelineNotFound:
    case ConstraintNotFound: return "42704";
    case PipelineExists:
    case ConstraintExists: return "42710";
    case InvalidForeignKey: return "42830";
    case GeneratedAlways: return "428C9";
    case NoConflictTarget: return "42P10";
    case CommitInDoubt: return "08007";
    case TakenOver: return "55000";
  }
  return "XX000";
}

// Bennu's own codes have PostgreSQL's states already.
std::shared_ptr<const ErrorDetails> completed(ErrorDetails details, int code,
                                              std::string_view state) {
  constexpr int firstOwnCode = 9000;
  std::string& postgresState = details.postgresState;
  if (postgresState.empty()) postgresState = postgresStateOf(static_cast<ErrorCode>(code));
  if (postgresState.empty() && code / 1000 * 1000 == firstOwnCode) postgresState = state;
  if (postgresState.empty())
    postgresState = state.starts_with('2') ? std::string(state.substr(0, 2)) + "000" : "42000";
  return std::make_shared<const ErrorDetails>(std::move(details));
}

std::string messageOf(int code, std::string_view state, std::string_view reason, Position at) {
  std::string message = fmt::format("ERROR {} ({}): {}", code, state, reason);
  if (at.line > 0) message += fmt::format(" (line {}, column {})", at.line, at.column);
  return message;
}

}  // namespace

SQLException::SQLException(int errorCode, std::string_view sqlState, std::string_view reason,
                           int line, int column, ErrorDetails details)
    : std::runtime_error(messageOf(errorCode, sqlState, reason, {line, column})),
      errorCode_(errorCode),
      reasonLength_(reason.size()),
      line_(line),
      column_(column),
      details_(completed(std::move(details), errorCode, sqlState)) {
  sqlState.copy(sqlState_.data(), sqlState_.size());
}

std::string SQLException::getReason() const {
  const std::string_view message = what();
  constexpr std::string_view headerEnd = "): ";
  return std::string(message.substr(message.find(headerEnd) + headerEnd.size(), reasonLength_));
}

SQLException makeError(ErrorCode code, std::string_view reason, Position at, ErrorDetails details) {
  // what() is a C string, so a zero byte quoted from the input would cut the message short.
  std::string printable(reason);
  std::ranges::replace(printable, '\0', '?');
  return {static_cast<int>(code), sqlStateOf(code), printable, at.line, at.column,
          std::move(details)};
}

SQLException withReason(const SQLException& error, std::string_view reason) {
  return makeError(static_cast<ErrorCode>(error.getErrorCode()), reason,
                   {error.getLine(), error.getColumn()}, error.getDetails());
}

int codeOfCurrentError() noexcept {
  try {
    throw;
  } catch (const SQLException& error) {
    return error.getErrorCode();
  } catch (...) {
    return -1;
  }
}

SQLException withPosition(const SQLException& error, Position at) {
  if (error.getLine() > 0) return error;
  return {error.getErrorCode(), error.getSQLState(), error.getReason(), at.line, at.column,
          error.getDetails()};
}

void throwFormatted(ErrorCode code, Position at, fmt::string_view format,
                    fmt::format_args arguments) {
  throw makeError(code, fmt::vformat(format, arguments), at);
}

}  // namespace bennu
