// The bennu-server command.
#include <bennu/bennu.h>
#include <bennu/kafka.h>
#include <bennu/server.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <termios.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <csignal>
#include <iostream>

namespace {

std::string readPassword() {
  termios shown{};
  const bool isTerminal = ::tcgetattr(STDIN_FILENO, &shown) == 0;
  if (isTerminal) {
    termios hidden = shown;
    hidden.c_lflag = (hidden.c_lflag & ~ECHO) | ECHONL;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &hidden);
    std::cerr << "Password: ";
  }
  std::string password;
  std::getline(std::cin, password);
  if (isTerminal) ::tcsetattr(STDIN_FILENO, TCSANOW, &shown);
  if (password.ends_with('\r')) password.pop_back();
  return password;
}

void serveUntilSignalled(const std::string& directory, bennu::ServerOptions options,
                         bool isStandby) {
  // Block the signals before any thread starts, so that only sigwait() below receives them.
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGUSR1}) ::sigaddset(&signals, signal);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);

  // The usual limit of 1,024 descriptors is too low for the connections and the database's files.
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }

  bennu::enableKafka();
  bennu::Database database = bennu::Database::open(
      directory.starts_with("bennu:") ? directory : "bennu:" + directory,
      isStandby ? bennu::Properties{{"ReadOnly", "true"}} : bennu::Properties());
  if (isStandby) {
    options.promote = [&] {
      database.promote();
      std::cout << "Promoted\n" << std::flush;
    };
  }
  database.setLogCallback([](const bennu::LogEntry& entry) { std::cerr << entry.message << '\n'; });
  bennu::Server server(database, options);
  std::cout << fmt::format("Listening on {} port {}\n", options.host, server.port()) << std::flush;
  for (int signal = 0;
       ::sigwait(&signals, &signal) == 0 && (signal == SIGHUP || signal == SIGUSR1);) {
    try {
      signal == SIGHUP ? server.reload() : server.promote();
    } catch (const bennu::SQLException& error) {
      std::cerr << error.what() << '\n';
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, bennu::Role> roles{{"read", bennu::Role::Read},
                                                 {"write", bennu::Role::Write},
                                                 {"admin", bennu::Role::Admin},
                                                 {"none", bennu::Role::None}};
  std::string dialect = "postgres";
  bennu::ServerOptions options;
  std::string directory;
  std::string user;
  std::string role;
  std::string tenant;

  CLI::App app("Serves a Bennu database on PostgreSQL's protocol.", "bennu-server");
  app.set_version_flag("--version", fmt::format("bennu-server {}", bennu::version()));
  CLI::Option* served = app.add_option("DIR", directory,
                                       "The database's directory, or s3://bucket/prefix. "
                                       "Properties may follow it, as in 'DIR;CacheSize=1GB'");
  bool isStandby = false;
  app.add_flag(
      "--standby", isStandby,
      "Follows the writer and serves reads, until pg_promote() or SIGUSR1 makes it the writer");
  CLI::Option* users = app.add_option("--users", options.usersFile, "The file of users");
  app.add_flag("--trust", options.trust,
               "No passwords, and everyone is an admin. For loopback only")
      ->excludes(users);
  app.add_option("--dialect", dialect, "The SQL that clients speak")
      ->transform(CLI::IsMember({"postgres", "phoenix"}, CLI::ignore_case))
      ->capture_default_str();
  app.add_option("--host", options.host, "The address to listen on. Any but loopback needs TLS")
      ->capture_default_str();
  app.add_option("--port", options.port, "0 picks a free one")->capture_default_str();
  app.add_option("--tls-cert", options.tlsCertificate, "The certificate chain, as PEM");
  app.add_option("--tls-key", options.tlsKey, "Its private key, as PEM");
  app.add_flag("--require-tls", options.requiresTls,
               "Takes only clients that use TLS, on loopback too");
  CLI::Option* metrics = app.add_option("--metrics-port", options.metricsPort,
                                        "Serves Prometheus's text there, with no password");
  app.add_option("--metrics-host", options.metricsHost,
                 "The address for the metrics, if it is not loopback")
      ->needs(metrics);
  app.add_option("--max-connections", options.maxConnections)
      ->check(CLI::Range(1, 100'000))
      ->capture_default_str();
  CLI::Option* adds =
      app.add_option("--add-user", user,
                     "Adds or replaces a user, whose password is a line of the standard input")
          ->needs(users)
          ->excludes(served);
  adds->needs(
      app.add_option("--role", role, "That user's role")->check(CLI::IsMember(roles))->needs(adds));
  app.add_option("--tenant", tenant, "Binds that user to a tenant")->needs(adds);
  try {
    app.parse(argc, argv);
    if (adds->empty() && served->empty()) throw CLI::RequiredError("DIR");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
  }

  if (adds->empty()) {
    options.dialect = dialect == "postgres" ? bennu::Dialect::Postgres : bennu::Dialect::Phoenix;
    serveUntilSignalled(directory, options, isStandby);
  } else {
    bennu::addUser(options.usersFile, user, readPassword(), roles.at(role), tenant);
  }
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
