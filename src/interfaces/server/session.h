#pragma once

#include <map>

#include "interfaces/server/interrupter.h"
#include "interfaces/server/login.h"
#include "interfaces/server/statements.h"

namespace bennu::server {

// Implements the simple and extended query protocols for a client that has logged in.
class Session {
 public:
  Session(Channel& channel, Interrupter& interrupter, Connection connection, const Startup& startup,
          CancelKey key);

  // Serves the client until it sends Terminate. Throws Disconnected or a FatalError if the
  // connection ends in any other way.
  void run();
  void setPromotion(std::function<void()> promote) { backend_.setPromotion(std::move(promote)); }

 private:
  template <typename Held>
  using ByName = std::map<std::string, Held, std::less<>>;

  void handle(const Message& message);
  // Runs `work`. If it throws an error that is not fatal, sends that to the client and returns
  // false.
  bool attempt(const std::function<void()>& work);
  void endBatch();
  [[nodiscard]] bool isIdle() const {
    return connection_.getTransactionStatus() == TransactionStatus::Idle;
  }
  void reply(char type) { MessageWriter(channel_.out(), type); }  // NOLINT(bugprone-unused-raii)

  void query(std::string_view body);
  void parse(const Parse& parse);
  void bind(const Bind& bind);
  void describeStatement(std::string_view name);
  void describePortal(const std::string& name);
  void execute(const Execute& execute, bool describes);

  [[nodiscard]] const std::shared_ptr<Prepared>& statementNamed(std::string_view name) const;
  // Returns a portal that fetches from the cursor that DECLARE gave this name, as cursors are
  // portals too.
  [[nodiscard]] Portal portalOfCursor(std::string_view name, std::int64_t maxRows);
  bool deallocate(const std::optional<std::string>& name);
  void describeColumns(const std::vector<protocol::Column>& columns, const Formats& formats);
  Message nextMessage();

  enum class Description : std::uint8_t { None, OfAnyRows, Always };
  void runPortal(Portal& portal, std::int64_t maxRows, bool isAlone, Description description);
  void start(Portal& portal, Description description);

  Channel& channel_;
  Interrupter& interrupter_;
  Connection connection_;

  protocol::Backend backend_;
  StatementContext context_;
  ByName<std::shared_ptr<Prepared>> statements_;
  ByName<Portal> portals_;
  bool skipsToSync_ = false;
  bool isBetweenBatches_ = true;
};

}  // namespace bennu::server
