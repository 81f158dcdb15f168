#include "storage/codec/postings.h"

#include "base/common/bytes.h"

namespace bennu {

void decodePositions(std::string_view bytes, std::vector<std::uint32_t>& positions) {
  for (std::uint32_t position = 0; !bytes.empty();)
    positions.push_back(position += takeVarint<std::uint32_t>(bytes));
}

std::string PostingTotals::encode() const {
  std::string value;
  appendVarint(value, rows);
  appendVarint(value, words);
  return value;
}

PostingTotals PostingTotals::decode(std::string_view value) {
  return value.empty() ? PostingTotals() : PostingTotals{takeVarint(value), takeVarint(value)};
}

postings::Key postings::parseKey(std::string_view key) {
  const auto kind = static_cast<Kind>(takeBytes(key, 2).back());
  const std::string_view term = takeBytes(key, key.find('\0'));
  return {kind, term, key.substr(1)};
}

std::string postings::encodeChange(const Posting& posting) {
  std::string value;
  appendVarint(value, posting.length);
  appendVarint(value, posting.frequency);
  return value.append(posting.positions);
}

Posting postings::decodeChange(std::string_view rowKey, std::string_view value) {
  return {rowKey, takeVarint<std::uint32_t>(value), takeVarint<std::uint32_t>(value), value};
}

}  // namespace bennu
