#include "interfaces/server/errors.h"

#include <algorithm>
#include <array>

namespace bennu::server {
namespace {

using Mapping = std::pair<int, std::string_view>;

// Maps Bennu's error numbers, which base/common/error.h names, to PostgreSQL's SQLSTATEs.
constexpr auto mappings = std::to_array<Mapping>({
    {101, "58030"},  {103, "58P01"},  {201, "22P02"},  {202, "22012"},  {203, "42804"},
    {206, "22001"},  {209, "22023"},  {212, "22003"},  {213, "22023"},  {215, "21000"},
    {216, "42601"},  {301, "42P01"},  {501, "42P09"},  {502, "42702"},  {504, "42703"},
    {505, "55000"},  {510, "42P16"},  {511, "42P10"},  {514, "42701"},  {518, "25006"},
    {523, "40001"},  {525, "42601"},  {526, "42804"},  {539, "42883"},  {540, "22P02"},
    {601, "42601"},  {721, "42P06"},  {722, "3F000"},  {723, "2BP01"},  {999, "53200"},
    {1000, "23502"}, {1001, "42703"}, {1010, "55000"}, {1012, "42P01"}, {1013, "42P07"},
    {1014, "42883"}, {1016, "42803"}, {1017, "42803"}, {1018, "42803"}, {1020, "42601"},
    {1030, "42501"}, {1042, "42704"}, {1046, "44000"}, {1200, "42P07"}, {1201, "42P01"},
    {1206, "55000"}, {1212, "2200H"}, {1213, "2200H"}, {2003, "42P02"}, {2004, "42P02"},
    {6000, "57014"}, {6001, "42883"}, {6002, "42723"}, {6004, "57014"}, {9006, "34000"},
});

// The engine has one error for all constraint violations, ConstraintViolated. PostgreSQL has
// separate states for unique, foreign key, check and NOT NULL violations, so the message decides
// which to use.
std::string_view constraintStateOf(std::string_view reason) {
  if (reason.starts_with("Table ") || reason.starts_with("The unique ")) return "23505";
  if (reason.starts_with("The foreign key ")) return "23503";
  if (reason.starts_with("The check constraint ")) return "23514";
  return reason.find("No range of ") != std::string_view::npos ? "23514" : "23502";
}

std::string stateOf(const SQLException& error) {
  constexpr int constraintViolation = 218;
  constexpr int firstOwnCode = 9000;
  const int code = error.getErrorCode();
  if (code == constraintViolation) return std::string(constraintStateOf(error.getReason()));
  if (const auto* found = std::ranges::find(mappings, code, &Mapping::first);
      found != mappings.end())
    return std::string(found->second);
  // Bennu's own errors already have PostgreSQL's SQLSTATEs. For Phoenix's remaining errors, only
  // the class of the SQLSTATE matches PostgreSQL's.
  std::string own = error.getSQLState();
  if (code / 1000 * 1000 == firstOwnCode) return own;
  return own.starts_with("22") || own.starts_with("23") ? own.substr(0, 2) + "000" : "42000";
}

}  // namespace

ClientError::ClientError(const SQLException& error)
    : std::runtime_error(fmt::format("{} (error {})", error.getReason(), error.getErrorCode())),
      state(stateOf(error)),
      code(error.getErrorCode()) {}

void failProtocol(std::string_view reason) {
  throw FatalError(states::protocolViolation,
                   fmt::format("The client broke the protocol: {}.", reason));
}

}  // namespace bennu::server
