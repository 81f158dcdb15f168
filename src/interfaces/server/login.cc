#include "interfaces/server/login.h"

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <absl/strings/str_replace.h>
#include <utility>

namespace bennu::server {
namespace {

constexpr std::uint32_t protocolMajor = 3;
constexpr std::uint32_t cancelCode = 80'877'102;
constexpr std::uint32_t tlsCode = 80'877'103;
constexpr std::uint32_t gssCode = 80'877'104;

constexpr std::string_view mechanism = "SCRAM-SHA-256";
constexpr std::string_view boundMechanism = "SCRAM-SHA-256-PLUS";
constexpr std::string_view badAuthorization = "28000";

// Parses the `options` startup parameter, which is a list of "-c name=value" or "--name=value". A
// backslash escapes a space in a value.
void readOptions(std::string_view options, std::map<std::string, std::string>& settings) {
  while (!(options = absl::StripLeadingAsciiWhitespace(options)).empty()) {
    std::string word;
    for (; !options.empty() && options.front() != ' '; options.remove_prefix(1)) {
      if (options.front() == '\\' && options.size() > 1) options.remove_prefix(1);
      word += options.front();
    }
    const std::pair<std::string, std::string> setting = absl::StrSplit(
        absl::StripPrefix(absl::StripPrefix(word, "-c"), "--"), absl::MaxSplits('=', 1));
    if (word != "-c") settings[absl::StrReplaceAll(setting.first, {{"-", "_"}})] = setting.second;
  }
}

Startup readParameters(Channel& channel, FieldReader& fields, std::uint32_t version) {
  if (version >> 16 != protocolMajor)
    throw FatalError(states::notSupported, "The server speaks protocol 3.0 only.");
  Startup startup;
  std::vector<std::string_view> extensions;
  for (std::string_view name = fields.text(); !name.empty(); name = fields.text()) {
    const std::string_view value = fields.text();
    if (name == "user" || name == "database") {
      (name == "user" ? startup.user : startup.database) = value;
    } else if (name == "options") {
      readOptions(value, startup.settings);
    } else if (name.starts_with("_pq_.")) {
      extensions.push_back(name);
    } else {
      startup.settings[std::string(name)] = value;
    }
  }
  fields.requireEnd();
  if (startup.user.empty())
    throw FatalError(badAuthorization, "The startup message names no user.");
  if (version != protocolMajor << 16 || !extensions.empty()) {
    MessageWriter offer(channel.out(), 'v');
    offer.number(protocolMajor << 16).number(static_cast<std::uint32_t>(extensions.size()));
    for (const std::string_view extension : extensions) offer.text(extension);
  }
  return startup;
}

enum class Step : std::int8_t { Ok = 0, Sasl = 10, SaslContinue = 11, SaslFinal = 12 };

void send(Channel& channel, Step step, std::string_view bytes = "") {
  MessageWriter(channel.out(), 'R').number(static_cast<std::int32_t>(step)).bytes(bytes);
}

std::string_view takeAnswer(Channel& channel) {
  const Message answer = channel.take();
  if (answer.type != 'p') throw Disconnected();
  return answer.body;
}

}  // namespace

std::variant<Startup, CancelKey> readStartup(Channel& channel, TlsPolicy tls) {
  bool isEncrypted = false;
  // A client may ask once for each kind of encryption.
  for (int messages = 0; messages < 3; ++messages) {
    FieldReader fields(channel.takeStartup().body);
    const auto code = fields.number<std::uint32_t>();
    if (code == cancelCode)
      return CancelKey{fields.number<std::int32_t>(), fields.number<std::int32_t>()};
    if (code != tlsCode && code != gssCode) {
      if (tls.isRequired && !isEncrypted)
        throw FatalError(badAuthorization, "This server takes only connections with TLS.");
      return readParameters(channel, fields, code);
    }
    // Bytes that arrived before the TLS handshake would later be mistaken for encrypted input.
    if (channel.hasUnreadBytes() || isEncrypted)
      failProtocol("it sent more after asking for encryption");
    isEncrypted = code == tlsCode && tls.isOffered;
    channel.out() += isEncrypted ? 'S' : 'N';
    channel.flush();
    if (isEncrypted) channel.socket().startTls();
  }
  failProtocol("it keeps asking for encryption");
}

User authenticate(Channel& channel, const ServerOptions& options, const std::string& name) {
  User user{.role = Role::Admin};
  if (!options.trust) {
    try {
      user = findUser(options.usersFile, name);
    } catch (const SQLException&) {
      throw FatalError("F0000", "The server cannot read its users file.");
    }
    ChannelBinding binding{channel.socket().channelBinding()};
    std::string offer = binding.data.empty() ? "" : std::string(boundMechanism) + '\0';
    send(channel, Step::Sasl, offer.append(mechanism).append(2, '\0'));
    FieldReader first(takeAnswer(channel));
    const std::string_view chosen = first.text();
    binding.isChosen = !binding.data.empty() && chosen == boundMechanism;
    if (chosen != mechanism && !binding.isChosen)
      failProtocol("it chose a way to log in that was not offered");
    const ScramExchange exchange(user.verifiers, first.value().value_or(""), binding);
    send(channel, Step::SaslContinue, exchange.challenge());
    const std::optional<std::string> proof = exchange.finish(takeAnswer(channel));
    if (!proof) throw FatalError("28P01", "The user's name or password is wrong.");
    send(channel, Step::SaslFinal, *proof);
  }
  send(channel, Step::Ok);
  channel.markLoggedIn();
  return user;
}

}  // namespace bennu::server
