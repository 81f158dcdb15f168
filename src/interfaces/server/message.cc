#include "interfaces/server/message.h"

#include <algorithm>
#include <exception>

namespace bennu::server {

void setLength(std::string& out, std::size_t offset, std::size_t length) {
  if (length > INT32_MAX) length = INT32_MAX;  // The limit on a row's size is far lower.
  for (std::size_t i = 0; i < 4; ++i) out[offset + i] = static_cast<char>(length >> (24 - 8 * i));
}

std::string_view FieldReader::bytes(std::size_t count) {
  if (count > rest_.size()) failProtocol("a message ends too soon");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

std::string_view FieldReader::text() {
  const std::string_view taken = bytes(rest_.find('\0'));
  rest_.remove_prefix(1);
  return taken;
}

std::optional<std::string_view> FieldReader::value() {
  const auto length = number<std::int32_t>();
  if (length == -1) return std::nullopt;
  return bytes(static_cast<std::uint32_t>(length));
}

void FieldReader::requireEnd() const {
  if (!rest_.empty()) failProtocol("a message goes on after its last field");
}

MessageWriter::MessageWriter(std::string& out, char type)
    : out_(out), start_(out.size()), exceptions_(std::uncaught_exceptions()) {
  out_.append(1, type).append(4, '\0');
}

MessageWriter::~MessageWriter() {
  if (std::uncaught_exceptions() > exceptions_) {
    out_.resize(start_);
  } else {
    setLength(out_, start_ + 1, out_.size() - start_ - 1);
  }
}

MessageWriter& MessageWriter::bytes(std::string_view bytes) {
  out_ += bytes;
  return *this;
}

MessageWriter& MessageWriter::text(std::string_view text) {
  std::ranges::replace_copy(text, std::back_inserter(out_), '\0', '?');
  out_ += '\0';
  return *this;
}

void writeError(std::string& out, std::string_view severity, const ClientError& error) {
  MessageWriter message(out, severity == "WARNING" ? 'N' : 'E');
  const auto addField = [&](char type, std::string_view text) {
    if (!text.empty()) message.number(type).text(text);
  };
  addField('S', severity);
  addField('V', severity);
  addField('C', error.details.postgresState);
  addField('M', error.what());
  addField('D', error.details.detail);
  addField('s', error.details.schema);
  addField('t', error.details.table);
  addField('c', error.details.column);
  addField('n', error.details.constraint);
  addField('R', error.routine);
  if (error.position > 0) addField('P', std::to_string(error.position));
  message.number('\0');
}

void writeDescription(std::string& out, std::span<const protocol::Column> columns,
                      const Formats& formats) {
  MessageWriter message(out, 'T');
  formats.requireCount(columns.size());
  message.number(static_cast<std::uint16_t>(columns.size()));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    message.text(columns[i].label).number(columns[i].table).number(columns[i].number);
    message.number(columns[i].type).number(columns[i].size).number(columns[i].modifier);
    message.number(static_cast<std::int16_t>(formats.isBinary(i)));
  }
}

std::size_t bodySizeOf(char type, std::uint32_t length, bool isLoggedIn) {
  constexpr std::size_t maxForControl = 10'000;
  constexpr std::size_t maxForSql = std::size_t{16} << 20;
  constexpr std::size_t maxForValues = std::size_t{300} << 20;
  const auto isAmong = [&](std::string_view types) {
    return types.find(type) != std::string_view::npos;
  };

  if (isLoggedIn ? !isAmong("BCDEFHPQSXcdf") : type != '\0' && !isAmong("pX"))
    failProtocol(fmt::format("it sent a message of type {}",
                             static_cast<int>(static_cast<unsigned char>(type))));
  std::size_t most = isAmong("FPQ") ? maxForSql : maxForControl;
  if (isAmong("Bd")) most = maxForValues;
  if (length < sizeof length || length - sizeof length > most)
    failProtocol(
        fmt::format("it announced a message of {} bytes, and the limit is {}", length, most));
  return length - sizeof length;
}

Parse::Parse(std::string_view body) {
  FieldReader fields(body);
  name = fields.text();
  sql = fields.text();
  for (auto left = fields.number<std::uint16_t>(); left > 0; --left)
    types.push_back(fields.number<Oid>());
  fields.requireEnd();
}

Formats::Formats(FieldReader& fields) {
  for (auto left = fields.number<std::uint16_t>(); left > 0; --left) {
    if (codes_.emplace_back(fields.number<std::uint16_t>()) > 1)
      failProtocol("a format is neither text nor binary");
  }
}

void Formats::requireCount(std::size_t count) const {
  if (codes_.size() > 1 && codes_.size() != count)
    refuse(states::protocolViolation, "There are {} formats for {} values.", codes_.size(), count);
}

Bind::Bind(std::string_view body) {
  FieldReader fields(body);
  portal = fields.text();
  statement = fields.text();
  valueFormats = Formats(fields);
  for (auto left = fields.number<std::uint16_t>(); left > 0; --left)
    values.push_back(fields.value());
  resultFormats = Formats(fields);
  fields.requireEnd();
  valueFormats.requireCount(values.size());
}

Target::Target(std::string_view body) {
  FieldReader fields(body);
  const char kind = fields.number<char>();
  if (kind != 'P' && kind != 'S') failProtocol("it named neither a statement nor a portal");
  isPortal = kind == 'P';
  name = fields.text();
  fields.requireEnd();
}

Execute::Execute(std::string_view body) {
  FieldReader fields(body);
  portal = fields.text();
  const auto limit = fields.number<std::int32_t>();
  maxRows = limit > 0 ? limit : INT64_MAX;
  fields.requireEnd();
}

}  // namespace bennu::server
