// Fuzzes the decoding of the messages that a client sends to the server, and of the values and the
// COPY data in them. An input is a message type, a byte that selects a type or a format, and the
// message body.
#include <bennu/bennu.h>

#include "base/types/postgres_binary.h"
#include "base/types/postgres_types.h"
#include "base/types/vector_buffer.h"
#include "execution/copy/postgres_rows.h"
#include "fuzzer.h"
#include "interfaces/server/message.h"

namespace bennu::test {
namespace {

using namespace server;

// Reads a value in one format, and writes it in both.
void convert(std::string_view bytes, std::uint8_t choice, bool isBinary) {
  const DataType scalar = postgres::types()[choice / 2 % postgres::types().size()].type;
  const DataType type =
      choice % 2 == 0 || !scalar.canBeElement() ? scalar : DataType::arrayOf(scalar);
  VectorBuffer values(type.physical());
  values.append(postgres::parseField(bytes, type, isBinary, postgres::defaultStyle()));
  std::string out;
  for (const bool writesBinary : {false, true})
    postgres::appendField(out, values.view(), 0, type, writesBinary, postgres::defaultStyle());
}

void readCopyData(std::string_view data, std::uint8_t choice) {
  using enum CopyOptions::Format;
  const CopyOptions options{.format = std::array{Text, Csv, PostgresBinary}[choice % 3],
                            .delimiter = ','};
  const std::string whole =
      (options.format == PostgresBinary ? std::string(binaryCopySignature) : "").append(data);
  // Compressed input is the business of another library.
  if (whole.starts_with('\x1F') || whole.starts_with('\xFF') || whole.starts_with('\xFE')) return;
  std::string_view rest = whole;
  const auto read = [&](std::span<char> buffer) {
    const std::size_t count = rest.copy(buffer.data(), buffer.size());
    rest.remove_prefix(count);
    return count;
  };
  const Cancellation cancellation;
  TextInput input("the input", read, options, cancellation);
  PostgresRowReader reader(input, options);
  for (PostgresRows rows; reader.read(rows);) continue;
}

}  // namespace

void tryInput(std::string_view input) try {
  if (input.size() < 2) return;
  const std::string_view body = input.substr(2);
  // These two are not types of message. They let a mutation reach a value without its framing.
  if (input[0] == 't' || input[0] == 'b')
    return convert(body, input[1], /*isBinary=*/input[0] == 'b');
  (void)bodySizeOf(input[0], static_cast<std::uint32_t>(body.size() + 4), /*isLoggedIn=*/true);
  switch (input[0]) {
    case 'P': (void)Parse(body); return;
    case 'B': (void)Bind(body); return;
    case 'E': (void)Execute(body); return;
    case 'd': return readCopyData(body, input[1]);
    default: (void)Target(body);
  }
} catch (const ClientError&) {  // NOLINT(bugprone-empty-catch)
  // The server would send this error to the client, so it is not a failure.
}

}  // namespace bennu::test
