// Fuzzes the decoding of the messages that a client sends to the server. An input is a message
// type, a byte that selects the type of the parameters, and the message body.
#include "fuzzer.h"
#include "interfaces/server/translation.h"
#include "interfaces/server/value_reader.h"

namespace bennu::test {
namespace {

using namespace server;

void translate(std::string_view sql) {
  for (const std::vector<Token>& tokens : splitStatements(sql))
    (void)Translation(sql, tokens, {}, /*makesUpserts=*/true).positionIn(sql, 2, 5);
}

void readBinds(const Bind& bind, std::uint8_t choice) {
  const WireType& type = wireTypes()[choice / 2 % wireTypes().size()];
  for (std::size_t i = 0; i < bind.values.size(); ++i)
    (void)readValue(bind.values[i].value_or(""), choice % 2 == 0 ? type.oid : type.arrayOid,
                    bind.valueFormats.isBinary(i));
}

}  // namespace

void tryInput(std::string_view input) try {
  if (input.size() < 2) return;
  const std::string_view body = input.substr(2);
  (void)bodySizeOf(input[0], static_cast<std::uint32_t>(body.size() + 4), /*isLoggedIn=*/true);
  switch (input[0]) {
    case 'Q': return translate(body);
    case 'P': return translate(Parse(body).sql);
    case 'B': return readBinds(Bind(body), input[1]);
    case 'E': (void)Execute(body); return;
    default: (void)Target(body);
  }
} catch (const ClientError&) {  // NOLINT(bugprone-empty-catch)
  // The server would send this error to the client, so it is not a failure.
}

}  // namespace bennu::test
