#include "base/common/postgres_states.h"

namespace bennu {

std::string_view postgresStateOf(ErrorCode code) {
  using enum ErrorCode;
  switch (code) {
    case Io: return "58030";
    case CannotOpen: return "58P01";
    case IllegalData:
    case MalformedJson: return "22P02";
    case DivisionByZero: return "22012";
    case TypeMismatch:
    case UnionColumnTypes: return "42804";
    case ValueNotConstant:
    case OrderByNotInDistinct: return "42P10";
    case ValueTooLarge: return "22001";
    case LengthRequired:
    case SubqueryColumns:
    case UnionColumnCounts:
    case Syntax:
    case ValueCountMismatch:
    case StarWithoutTable: return "42601";
    case LengthNotPositive:
    case PrecisionOutOfRange:
    case ArgumentOutOfRange:
    case MinimumAboveMaximum:
    case StartOutsideLimits:
    case ZeroIncrement: return "22023";
    case Arithmetic: return "22003";
    case SeveralRows: return "21000";
    case ConstraintViolated:
    case LoneKeyNullable: return "23502";
    case TableChanged:
    case FamilyNotFound:
    case TableNotFound:
    case SequenceNotFound: return "42P01";
    case SubqueryInIndex:
    case DefaultNotConstant:
    case SequenceNotAllowed: return "0A000";
    case AmbiguousTable: return "42P09";
    case AmbiguousColumn: return "42702";
    case ColumnNotFound:
    case BadKeyColumn: return "42703";
    case ReadOnlyTable:
    case ChangeNotAllowed:
    case NoCurrentValue: return "55000";
    case KeyColumnDropped:
    case SchemaNotEmpty: return "2BP01";
    case SecondPrimaryKey: return "42P16";
    case DuplicateColumn: return "42701";
    case ReadOnlyConnection: return "25006";
    case BadElementType:
    case IndexNotFound: return "42704";
    case AggregateInIndex:
    case AggregateInGroupBy:
    case AggregateNotAllowed:
    case ColumnNotGrouped: return "42803";
    case NonDeterministicIndex: return "42P17";
    case Conflict: return "40001";
    case NotComparable:
    case OperatorType:
    case FunctionNotFound: return "42883";
    case SchemaExists: return "42P06";
    case SchemaNotFound: return "3F000";
    case OutOfMemory: return "53200";
    case TableExists:
    case SequenceExists: return "42P07";
    case TenantCreatesTable:
    case TenantTruncates:
    case TruncateSystemTable: return "42501";
    case ContradictsView: return "44000";
    case TruncateView: return "42809";
    case SequenceAtMaximum:
    case SequenceAtMinimum: return "2200H";
    case PositionOutOfRange:
    case BindNotSet: return "42P02";
    case TimedOut:
    case Cancelled: return "57014";
    case FunctionExists: return "42723";
    case BadCursor: return "34000";
    default: return {};
  }
}

}  // namespace bennu
