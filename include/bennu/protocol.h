// What a server of PostgreSQL's protocol needs from the engine: types by their OIDs, values in the
// protocol's text and binary formats, command tags and settings. It is the interface between
// bennu::server and the library, and may change with any release.
#pragma once

#include <bennu/connection.h>
#include <bennu/export.h>
#include <bennu/script.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bennu::protocol {

using Oid = std::uint32_t;

struct Column {
  std::string label;
  Oid type = 0;
  std::int16_t size = -1;
  std::int32_t modifier = -1;

  // These two are zero unless the values come straight from a column of a table.
  Oid table = 0;
  std::int16_t number = 0;

  // A client that was told of one column can read the other.
  bool operator==(const Column& other) const {
    return label == other.label && type == other.type && modifier == other.modifier;
  }
};

struct Description {
  std::vector<Oid> parameters;
  std::vector<Column> columns;
};

struct Parameter {
  // Zero leaves the type to the parameter's place. A binary value then needs `inferredType`.
  Oid declaredType = 0;
  Oid inferredType = 0;
  std::optional<std::string_view> bytes;  // This is absent for NULL.
  bool isBinary = false;
};

// Returns whether a client that declares this type leaves it to the server.
[[nodiscard]] constexpr bool isUnspecified(Oid type) {
  constexpr Oid unknown = 705;
  return type == 0 || type == unknown;
}

[[nodiscard]] BENNU_API std::size_t parameterCount(const PreparedStatement& statement);
[[nodiscard]] BENNU_API bool changesRows(const PreparedStatement& statement);
[[nodiscard]] BENNU_API Description describe(const PreparedStatement& statement,
                                             std::span<const Oid> declaredTypes);
BENNU_API void setParameter(PreparedStatement& statement, int index, const Parameter& parameter);

// `start` is called once a COPY of STDIN or STDOUT has been checked, and before any of its data
// passes.
BENNU_API void setCopyStart(
    PreparedStatement& statement,
    std::function<void(bool isLoad, bool isBinary, std::size_t columns)> start);

// Returns the text of CommandComplete for an execution that returned or changed `rows` rows.
[[nodiscard]] BENNU_API std::string commandTag(const PreparedStatement& statement,
                                               std::int64_t rows);

[[nodiscard]] BENNU_API std::vector<Column> columnsOf(const ResultSet& rows);

// Appends up to `maxRows` DataRow messages, and returns their number. `formats` has no code, one
// for all columns, or one for each. `afterRow` may empty `out`.
BENNU_API std::int64_t appendRows(std::string& out, ResultSet& rows,
                                  std::span<const std::uint16_t> formats, std::int64_t maxRows,
                                  const std::function<void()>& afterRow);

// The part of a connection's state that its server shares.
class BENNU_API Backend {
 public:
  // DEALLOCATE calls this function with a name, or with nothing for ALL. It returns whether it knew
  // the name.
  using Deallocate = std::function<bool(const std::optional<std::string>& name)>;

  // The connection must outlive this object.
  Backend(Connection& connection, std::int32_t processId, Deallocate deallocate);

  // Gives pg_promote() the function that it calls.
  void setPromotion(std::function<void()> promote);

  // Works like the function splitScript(), under the connection's rules for quotes and comments.
  [[nodiscard]] std::vector<ScriptStatement> split(std::string_view script) const;

  // Applies a setting of the startup message, which RESET returns to.
  void setInitial(std::string_view name, const std::string& value);

  // Returns the settings that ParameterStatus reports and that have changed since the last call. It
  // also updates the answers of the two functions below.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> takeChangedSettings();
  [[nodiscard]] bool wantsWarnings() const { return wantsWarnings_; }
  // Zero means no limit.
  [[nodiscard]] std::chrono::milliseconds idleTimeout(bool isInTransaction) const {
    return isInTransaction ? idleInTransactionTimeout_ : idleSessionTimeout_;
  }

 private:
  Connection& connection_;
  std::shared_ptr<const void> seenVariables_;
  bool seenReadOnly_ = false;
  std::map<std::string_view, std::string> reported_;
  bool wantsWarnings_ = true;
  std::chrono::milliseconds idleSessionTimeout_{0};
  std::chrono::milliseconds idleInTransactionTimeout_{0};
};

}  // namespace bennu::protocol
