// PostgreSQL's SQLSTATEs, under the names that its manual gives them.
#pragma once

#include <string_view>

#include "base/common/error.h"

namespace bennu {

namespace states {

inline constexpr std::string_view featureNotSupported = "0A000";
inline constexpr std::string_view numericValueOutOfRange = "22003";
inline constexpr std::string_view nullValueNotAllowed = "22004";
inline constexpr std::string_view invalidDatetimeFormat = "22007";
inline constexpr std::string_view datetimeFieldOverflow = "22008";
inline constexpr std::string_view substringError = "22011";
inline constexpr std::string_view intervalFieldOverflow = "22015";
inline constexpr std::string_view invalidRegularExpression = "2201B";
inline constexpr std::string_view invalidArgumentForLogarithm = "2201E";
inline constexpr std::string_view invalidArgumentForPower = "2201F";
inline constexpr std::string_view invalidArgumentForWidthBucket = "2201G";
inline constexpr std::string_view invalidRowCountInLimit = "2201W";
inline constexpr std::string_view invalidRowCountInOffset = "2201X";
inline constexpr std::string_view characterNotInRepertoire = "22021";
inline constexpr std::string_view invalidParameterValue = "22023";
inline constexpr std::string_view arraySubscriptError = "2202E";
inline constexpr std::string_view invalidTextRepresentation = "22P02";
inline constexpr std::string_view invalidBinaryRepresentation = "22P03";
inline constexpr std::string_view badCopyFileFormat = "22P04";
inline constexpr std::string_view untranslatableCharacter = "22P05";
inline constexpr std::string_view notNullViolation = "23502";
inline constexpr std::string_view foreignKeyViolation = "23503";
inline constexpr std::string_view uniqueViolation = "23505";
inline constexpr std::string_view checkViolation = "23514";
inline constexpr std::string_view invalidStatementName = "26000";
inline constexpr std::string_view dependentObjectsStillExist = "2BP01";
inline constexpr std::string_view deadlockDetected = "40P01";
inline constexpr std::string_view undefinedObject = "42704";
inline constexpr std::string_view ambiguousFunction = "42725";

inline constexpr std::string_view wrongObjectType = "42809";
inline constexpr std::string_view cannotCoerce = "42846";
inline constexpr std::string_view undefinedFunction = "42883";
inline constexpr std::string_view undefinedTable = "42P01";
inline constexpr std::string_view duplicateCursor = "42P03";
inline constexpr std::string_view duplicatePreparedStatement = "42P05";
inline constexpr std::string_view invalidColumnReference = "42P10";
inline constexpr std::string_view windowingError = "42P20";
inline constexpr std::string_view objectNotInPrerequisiteState = "55000";
inline constexpr std::string_view cantChangeRuntimeParameter = "55P02";

}  // namespace states

// Returns the usual state for an error code, or an empty view if only the class of Phoenix's state
// applies.
[[nodiscard]] std::string_view postgresStateOf(ErrorCode code);

}  // namespace bennu
