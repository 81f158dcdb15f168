// A host program for the tests. Usage: bennu_test_guest URL SCENARIO
//
// It commits 1,000 rows to the table ENTRY, and then ends or forks in the way that SCENARIO names.
#include <bennu/bennu.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <thread>

namespace {

// These two are constructed before main(), and so destroyed after everything that Bennu creates.
std::optional<bennu::Connection> lasting;
struct LastWords {
  std::function<void()> say;
  ~LastWords() {
    if (say) say();
  }
} lastWords;

void add(bennu::Connection& conn, int id) {
  conn.execute("UPSERT INTO entry VALUES (?, 0)", id);
  conn.commit();
}

void exitInMidQuery(const std::string& url) {
  std::thread([url] {
    bennu::Connection other = bennu::DriverManager::getConnection(url);
    other.createStatement()
        .executeQuery(
            "SELECT SUM(a.id * b.id % c.id + d.id) FROM entry a, entry b, entry c, entry d")
        .next();
  }).detach();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  std::exit(EXIT_SUCCESS);  // NOLINT(concurrency-mt-unsafe): that is what is being tested.
}

// The build of an index writes table files.
void buildIndexInDestructor(const std::string& /*url*/) {
  lasting->execute("CREATE INDEX by_amount ON entry (amount)");
  lastWords.say = [] {
    lasting->execute("CREATE INDEX by_sum ON entry (id + amount)");
    lasting->execute("UPDATE STATISTICS entry");
    lasting->execute("DROP INDEX by_amount ON entry");
  };
}

void report(const char* action, const std::function<void()>& work) {
  try {
    work();
    std::cout << action << " worked" << std::endl;  // NOLINT(performance-avoid-endl)
  } catch (const bennu::SQLException&) {
    std::cout << action << " refused" << std::endl;  // NOLINT(performance-avoid-endl)
  }
}

// The child returns from main() with every handle still open.
void forkAndUse(const std::string& url) {
  bennu::PreparedStatement query = lasting->prepareStatement("SELECT id FROM entry");
  bennu::ResultSet rows = query.executeQuery();
  lasting->execute("UPSERT INTO entry VALUES (-1, 0)");
  if (const pid_t child = fork(); child != 0) {
    int status = 0;
    waitpid(child, &status, 0);
    std::cout << "child ended with " << status << '\n';
    return lasting->commit();
  }
  report("commit", [] { lasting->commit(); });
  report("write", [] { add(*lasting, -2); });
  report("read", [&] { rows.next(); });
  report("reopen", [&] { (void)bennu::DriverManager::getConnection(url); });
  report("own database", [] {
    bennu::Connection own = bennu::DriverManager::getConnection("bennu::memory:");
    own.execute("CREATE TABLE entry (id INTEGER PRIMARY KEY, amount INTEGER)");
    add(own, 1);
  });
}

void listDescriptorsAfterExec(const std::string& /*url*/) {
  lasting->execute("CREATE INDEX by_amount ON entry (amount)");
  execlp("ls", "ls", "-l", "/proc/self/fd/", nullptr);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return EXIT_FAILURE;
  const std::string url = argv[1];
  lasting = bennu::DriverManager::getConnection(url);
  lasting->execute("CREATE TABLE entry (id INTEGER PRIMARY KEY, amount INTEGER)");
  for (int id = 1; id < 1000; ++id) lasting->execute("UPSERT INTO entry VALUES (?, 0)", id);
  add(*lasting, 1000);

  const std::map<std::string, std::function<void(const std::string&)>> scenarios{
      {"return", [](auto&) {}},
      {"exit", exitInMidQuery},
      {"destructor", [](auto&) { lastWords.say = [] { add(*lasting, -1); }; }},

      {"index", buildIndexInDestructor},
      {"fork", forkAndUse},
      {"exec", listDescriptorsAfterExec},
  };
  scenarios.at(argv[2])(url);
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
