// Tests the interactive shell on a pseudo-terminal.
#include "support/temporary_directory.h"

#include <gmock/gmock.h>
#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <optional>

namespace bennu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view prompt = "bennu> ";

class Terminal {
 public:
  explicit Terminal(const std::string& home) {
    const winsize window{.ws_row = 24, .ws_col = 60};
    const std::string homeVariable = "HOME=" + home;
    const std::array<const char*, 3> arguments{BENNU_SHELL, ":memory:", nullptr};
    const std::array<const char*, 3> environment{homeVariable.c_str(), "TERM=xterm", nullptr};
    id_ = ::forkpty(&screen_, nullptr, nullptr, &window);
    if (id_ == 0)
      ::_exit(::execve(arguments[0], const_cast<char* const*>(arguments.data()),
                       const_cast<char* const*>(environment.data())));
    until(prompt);
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  ~Terminal() {
    if (id_ > 0 && ::kill(id_, SIGKILL) == 0) wait();
    ::close(screen_);
  }

  void type(std::string_view keys) const {
    ASSERT_EQ(::write(screen_, keys.data(), keys.size()), std::ssize(keys));
  }

  // Waits for `text` to appear, and returns the output up to that point.
  std::string until(std::string_view text) {
    constexpr int patienceMillis = 60'000;
    while (unread_.find(text) == std::string::npos) {
      std::array<char, 4096> bytes{};
      pollfd screen{screen_, POLLIN, 0};
      const ssize_t size =
          ::poll(&screen, 1, patienceMillis) > 0 ? ::read(screen_, bytes.data(), bytes.size()) : 0;
      if (size <= 0)
        throw std::runtime_error("'" + std::string(text) + "' never came after: " + unread_);
      unread_.append(bytes.data(), size);
    }
    const std::string seen = unread_.substr(0, unread_.find(text));
    unread_.erase(0, seen.size() + text.size());
    return seen;
  }

  // Types a line, and returns the output between the end of that line and the next prompt.
  std::string enter(std::string_view keys) {
    type(keys);
    type("\n");
    until("\n");
    return until(prompt);
  }

  int wait() {
    int status = 0;
    ::waitpid(std::exchange(id_, 0), &status, 0);
    return status;
  }

 private:
  pid_t id_ = 0;
  int screen_ = -1;
  std::string unread_;
};

class ShellTerminal : public testing::Test {
 protected:
  TemporaryDirectory home;
  std::optional<Terminal> terminal{home.path()};
};

TEST_F(ShellTerminal, RunsAStatementOfSeveralLinesAndTimesIt) {
  terminal->type("SELECT '首;\n");
  terminal->until("...> ");
  const std::string shown = terminal->enter("页' a, NULL b;");
  EXPECT_THAT(shown, HasSubstr("首;\\n页"));
  EXPECT_THAT(shown, HasSubstr("\x1b[1mA\x1b[0m"));
  EXPECT_THAT(shown, testing::ContainsRegex("1 row selected \\([0-9.]+ seconds\\)"));
  terminal->type("\x04");
  EXPECT_EQ(terminal->wait(), 0);
}

TEST_F(ShellTerminal, PointsAtAnErrorAndGoesOn) {
  terminal->enter("!set color off");
  EXPECT_THAT(terminal->enter("SELECT '首页', nope;"),
              HasSubstr("\r\n  SELECT '首页', nope\r\n                 ^\r\n"));
  terminal->type("!q\n");
  EXPECT_EQ(terminal->wait(), 0);
}

TEST_F(ShellTerminal, CompletesKeywordsTablesColumnsAndCommands) {
  terminal->enter(
      "CREATE TABLE visitors (k INTEGER PRIMARY KEY, country VARCHAR, county VARCHAR);");
  terminal->enter("ups\t into vis\t values (1, 'Chile', 'x');");
  terminal->type("SELECT COUNT\t");
  terminal->until("COUNTRY  COUNTY");
  terminal->until(prompt);
  EXPECT_THAT(terminal->enter("R\t FROM VI\t;"), HasSubstr("Chile"));
  EXPECT_THAT(terminal->enter("!prim\t vi\t"), HasSubstr("KEY_SEQ"));
}

TEST_F(ShellTerminal, KeepsItsHistory) {
  terminal->type("SELECT 6 *\n");
  terminal->until("...> ");
  terminal->enter("7;");
  terminal.emplace(home.path());
  EXPECT_THAT(terminal->enter("\x1b[A"), HasSubstr("42"));
  EXPECT_THAT(terminal->enter("!history"), HasSubstr("1  SELECT 6 * 7;"));
}

TEST_F(ShellTerminal, CtrlCCancelsTheQueryOrTheLineAndNotTheShell) {
  terminal->enter(
      "CREATE TABLE n AS WITH RECURSIVE r (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < "
      "5000) SELECT i FROM r;");
  terminal->type("SELECT COUNT(*) FROM n a, n b, n c WHERE a.i + b.i + c.i = 7;\n");
  terminal->until("scanning");
  terminal->type("\x03");
  EXPECT_THAT(terminal->until(prompt), HasSubstr("ERROR 6004"));

  terminal->type("SELECT half\n");
  terminal->until("...> ");
  terminal->type("a line");
  terminal->until("a line");
  // The echo may arrive just before the shell blocks to read again, and a signal at that moment
  // would not wake it.
  ::usleep(200'000);
  terminal->type("\x03");
  terminal->until(prompt);
  EXPECT_THAT(terminal->enter("SELECT 6 * 7;"), HasSubstr("42"));
}

TEST_F(ShellTerminal, NoControlCharacterOfTheDataReachesIt) {
  for (const std::string format : {"table", "vertical", "csv", "tsv", "json"}) {
    terminal->enter("!outputformat " + format);
    const std::string shown = terminal->enter("SELECT CHR(27) || ']0;x' || CHR(155) t;") +
                              terminal->enter("COPY (SELECT CHR(27) || ']') TO STDOUT;");
    EXPECT_THAT(
        shown, testing::AllOf(HasSubstr("]0;x"), Not(HasSubstr("\x1b]")), Not(HasSubstr("\u009b"))))
        << format;
  }
}

TEST_F(ShellTerminal, ATableFitsTheWindow) {
  terminal->enter("!set color off");
  EXPECT_THAT(terminal->enter("SELECT RPAD('页', 40, '页') t, 1 n;"),
              HasSubstr("\r\n" + std::string(57, '-') + "  -\r\n"));
}

}  // namespace
}  // namespace bennu::test
