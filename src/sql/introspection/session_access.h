#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sql/logical/row_supplier.h"

namespace bennu {

class RowAddresses;
namespace ast {
struct FileSource;
}

// What SQL's functions and the catalog's views can see and change of a session. Its functions may
// be called from any thread that works for one of the session's statements.
class SessionAccess {
 public:
  struct Setting {
    std::string name;
    std::string value;
    std::string_view description;
  };

  struct Prepared {
    std::string name;
    std::string sql;
  };

  struct AdvisoryLock {
    std::int64_t key = 0;
    bool isPair = false;  // Keys that are made of two integers are apart from the others.
    bool isShared = false;
    bool endsWithTransaction = false;

    bool operator==(const AdvisoryLock&) const = default;
  };

  virtual ~SessionAccess() = default;

  [[nodiscard]] virtual std::int64_t id() const = 0;
  [[nodiscard]] virtual std::string databaseName() const = 0;
  [[nodiscard]] virtual std::vector<Setting> listSettings() const = 0;
  [[nodiscard]] virtual std::optional<std::string> findSetting(std::string_view name) const = 0;
  // An absent value stands for the one that the session began with.
  virtual void changeSetting(std::string_view name, std::optional<std::string> value,
                             bool isLocal) = 0;
  [[nodiscard]] virtual std::vector<Prepared> listPrepared() const = 0;
  [[nodiscard]] virtual std::uint64_t estimateRows(std::uint32_t table) const = 0;
  // `index` is empty for the rows of the table itself.
  [[nodiscard]] virtual std::uint64_t estimateBytes(std::uint32_t table,
                                                    std::string_view index) const = 0;
  [[nodiscard]] virtual RowAddresses& rowAddresses() = 0;
  // Returns the rows that the program has registered under a name, or null.
  [[nodiscard]] virtual RowSupplierPtr findSupplier(const std::string& name) const = 0;
  // Finds the columns of the files that a path names. Throws unless the connection may name files.
  [[nodiscard]] virtual RowSupplierPtr openFiles(const ast::FileSource& source) = 0;

  // Makes a standby server the writer. Throws unless the session is a privileged one of such a
  // server.
  virtual void promote() = 0;

  // Returns false if the lock is taken and `waits` is not set.
  virtual bool lock(const AdvisoryLock& lock, bool waits) = 0;
  // Returns false if the session does not hold the lock.
  virtual bool unlock(const AdvisoryLock& lock) = 0;
  virtual void unlockAll() = 0;
  // A cancellation of the statement ends the wait with an error.
  virtual void sleep(std::chrono::microseconds time) = 0;
};

}  // namespace bennu
