// Fuzzes what the server reads before a client has logged in. An input is a byte that selects the
// step, and the bytes from the client.
#include "interfaces/server/login.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "fuzzer.h"

namespace bennu::test {
namespace {

using namespace server;

class RecordedSocket final : public Socket {
 public:
  explicit RecordedSocket(std::string_view bytes) : bytes_(bytes) {}

  std::size_t readSome(std::span<char> buffer) override {
    if (bytes_.empty()) throw Disconnected();
    const std::size_t count = bytes_.copy(buffer.data(), buffer.size());
    bytes_.remove_prefix(count);
    return count;
  }
  void write(std::string_view /*bytes*/) override {}
  void startTls() override {}
  bool hasPeerGone() override { return false; }
  std::string channelBinding() override { return ""; }

 private:
  std::string_view bytes_;
};

// The client's two messages have a line break between them. In the second, a question mark stands
// for the server's nonce, which a fuzzer could never guess.
void exchangeProofs(std::string_view messages, bool isBound) {
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(messages, '\n');
  const ScramExchange exchange({Verifier::ofUnknownUser("secret", "ann")}, parts.first,
                               {isBound ? "certificate" : "", isBound});
  const std::string nonce = exchange.challenge().substr(0, exchange.challenge().find(','));
  (void)exchange.finish(absl::StrReplaceAll(parts.second, {{"?", nonce}}));
}

}  // namespace

void tryInput(std::string_view input) try {
  if (input.empty()) return;
  const auto step = static_cast<std::uint8_t>(input.front()) % 4;
  input.remove_prefix(1);
  if (step == 0) {
    RecordedSocket socket(input);
    Channel channel(socket);
    (void)readStartup(channel, {.isOffered = true});
    while (channel.hasUnreadBytes()) (void)channel.take();
  } else if (step == 1) {
    (void)Verifier::parse(input);
  } else {
    exchangeProofs(input, /*isBound=*/step == 3);
  }
} catch (const ClientError&) {   // NOLINT(bugprone-empty-catch): the client would be told.
} catch (const Disconnected&) {  // NOLINT(bugprone-empty-catch): the input has ended.
}

}  // namespace bennu::test
