#include "storage/codec/posting_block.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace bennu {
namespace {

// Returns the offset after the next `count` varints.
std::size_t skipVarints(std::string_view bytes, std::size_t offset, std::size_t count) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  constexpr std::uint64_t lowBits = 0x0101010101010101;
  for (; count > 0 && offset + word <= bytes.size(); offset += word) {
    // Each byte of `ended` counts the varints that end at or before that byte.
    const std::uint64_t ended =
        (~loadLittleEndian<std::uint64_t>(bytes.data() + offset) >> 7 & lowBits) * lowBits;
    if (const std::size_t inWord = ended >> 56; inWord < count) {
      count -= inWord;
      continue;
    }
    const std::uint64_t enough = (ended + (0x80 - count) * lowBits) & lowBits << 7;
    return offset + std::countr_zero(enough) / 8 + 1;
  }
  for (; count > 0; ++offset) {
    if (offset == bytes.size()) failTruncated();
    count -= static_cast<unsigned char>(bytes[offset]) < 0x80;
  }
  return offset;
}

// Works like takeVarint(), but does not branch on whether a varint has one byte or two.
std::uint64_t takeShortVarint(std::string_view& bytes) {
  if (bytes.size() < 2) return takeVarint(bytes);
  const std::uint32_t pair = loadLittleEndian<std::uint16_t>(bytes.data());
  if ((pair & 0x8080) == 0x8080) return takeVarint(bytes);
  const std::uint32_t hasSecond = pair >> 7 & 1;
  bytes.remove_prefix(1 + hasSecond);
  return (pair & 0x7F) | (pair >> 8 << 7) * hasSecond;
}

void appendNumbers(std::string& out, std::span<const std::uint32_t> numbers) {
  std::uint32_t all = 0;
  for (const std::uint32_t number : numbers) all |= number;
  const std::size_t width = all > UINT16_MAX ? 4 : (std::bit_width(all) + 7) / 8;
  out.push_back(static_cast<char>(width));
  std::size_t at = out.size();
  // Whole numbers are copied, so there must be room for one beyond the end.
  out.resize(at + numbers.size() * width + sizeof all);
  for (const std::uint32_t number : numbers)
    std::memcpy(&out[std::exchange(at, at + width)], &number, sizeof number);
  out.resize(at);
}

}  // namespace

std::uint64_t tailOf(std::string_view key) {
  if (key.size() >= sizeof(std::uint64_t))
    return loadBigEndian(key.data() + key.size() - sizeof(std::uint64_t), sizeof(std::uint64_t));
  std::uint64_t tail = 0;
  for (const char byte : key) tail = tail << 8 | static_cast<unsigned char>(byte);
  return tail;
}

void PostingBlockBuilder::add(const Posting& posting) {
  addKey(posting.rowKey);
  lengths_.push_back(posting.length);
  repeats_.push_back(posting.frequency - 1);
  positions_.append(posting.positions);
  addImpact({posting.frequency, posting.length});
  words_ += posting.length;
  ++size_;
}

// Most keys differ from the one before by a small number, as when the primary key is an integer.
void PostingBlockBuilder::addKey(std::string_view key) {
  const std::size_t head = key.size() - tailWidthOf(key.size());
  const bool sharesHead = size_ > 0 && key.size() == lastKey_.size() &&
                          key.substr(0, head) == std::string_view(lastKey_).substr(0, head);
  const std::uint64_t step = sharesHead ? tailOf(key) - tailOf(lastKey_) : UINT64_MAX;
  if (step >> 63 == 0) {
    appendVarint(keys_, step << 1);
  } else {
    const std::size_t shared =
        size_ == 0 ? 0 : std::ranges::mismatch(key, lastKey_).in1 - key.begin();
    appendVarint(keys_, shared << 1 | 1);
    appendSized(keys_, key.substr(shared));
  }
  lastKey_ = key;
}

void PostingBlockBuilder::addImpact(Impact impact) {
  const auto beats = [](const Impact& one, const Impact& other) {
    return one.frequency >= other.frequency && one.length <= other.length;
  };
  if (std::ranges::any_of(impacts_, [&](const Impact& each) { return beats(each, impact); }))
    return;
  impacts_.erase(
      std::ranges::remove_if(impacts_, [&](const Impact& each) { return beats(impact, each); })
          .begin(),
      impacts_.end());
  impacts_.push_back(impact);
}

std::string_view PostingBlockBuilder::finish() {
  block_.clear();
  appendVarint(block_, size_);
  appendVarint(block_, words_);
  appendVarint(block_, impacts_.size());
  for (const Impact& impact : impacts_) {
    appendVarint(block_, impact.frequency);
    appendVarint(block_, impact.length);
  }
  appendSized(block_, keys_);
  appendNumbers(block_, lengths_);
  appendNumbers(block_, repeats_);
  block_.append(positions_);
  size_ = words_ = 0;
  impacts_.clear();
  keys_.clear();
  lengths_.clear();
  repeats_.clear();
  positions_.clear();
  return block_;
}

void PostingBlock::load(std::string_view bytes) {
  bytes = bytes_.assign(bytes);
  keyEnds_.clear();
  impacts_.clear();
  size_ = words_ = positioned_ = positionOffset_ = 0;
  if (bytes.empty()) return;
  size_ = takeVarint(bytes);
  words_ = takeVarint(bytes);
  for (std::uint64_t count = takeVarint(bytes); count > 0; --count)
    impacts_.push_back({takeVarint<std::uint32_t>(bytes), takeVarint<std::uint32_t>(bytes)});
  encodedKeys_ = takeSized(bytes);
  if (size_ > encodedKeys_.size()) failTruncated();
  lengths_ = takeNumbers(bytes);
  repeats_ = takeNumbers(bytes);
  encodedPositions_ = bytes;
}

PostingBlock::Numbers PostingBlock::takeNumbers(std::string_view& bytes) const {
  const std::size_t width = takeLittleEndian<std::uint8_t>(bytes);
  if (width == 3 || width > 4) failTruncated();
  return {takeBytes(bytes, size_ * width).data(), width};
}

std::string_view PostingBlock::firstKey() const {
  std::string_view rest = encodedKeys_;
  takeVarint(rest);
  return takeSized(rest);
}

std::span<const std::uint64_t> PostingBlock::decodeTails() {
  if (size_ == 0) return {};
  const std::string_view first = firstKey();
  std::string_view rest(first.end(), encodedKeys_.end());
  if (first.empty()) failTruncated();
  tails_.resize(size_);
  std::uint64_t tail = tails_.front() = tailOf(first);
  for (std::uint64_t& next : std::span(tails_).subspan(1)) {
    const std::uint64_t code = takeShortVarint(rest);
    if ((code & 1) != 0) return {};
    next = tail += code >> 1;
  }
  return tails_;
}

void PostingBlock::decodeKeys() {
  if (!keyEnds_.empty()) return;
  keyEnds_.resize(size_ + 1);
  std::string_view rest = encodedKeys_;
  std::size_t keySize = 0;
  std::size_t end = 0;
  std::uint64_t tail = 0;
  for (std::size_t i = 0; i < size_; ++i) {
    const std::size_t previous = end - keySize;
    const std::uint64_t code = takeVarint(rest);
    const bool isStep = (code & 1) == 0;
    const std::size_t shared = isStep ? keySize - tailWidthOf(keySize) : code >> 1;
    const std::string_view suffix = isStep ? std::string_view() : takeSized(rest);
    if (shared > keySize) failTruncated();
    if (!isStep) keySize = shared + suffix.size();
    if (keySize == 0) failTruncated();
    // Whole words are copied, so there must be room for one beyond the key.
    if (end + keySize + sizeof tail > keyBytes_.size())
      keyBytes_.resize(2 * (end + keySize + sizeof tail));
    char* key = keyBytes_.data() + end;
    for (std::size_t at = 0; at < shared; at += sizeof tail)
      std::memmove(key + at, keyBytes_.data() + previous + at, sizeof tail);
    if (isStep) {
      tail += code >> 1;
      const std::uint64_t swapped = __builtin_bswap64(tail << (64 - 8 * tailWidthOf(keySize)));
      std::memcpy(key + shared, &swapped, sizeof swapped);
    } else {
      suffix.copy(key + shared, suffix.size());
      tail = tailOf({key, keySize});
    }
    end += keySize;
    keyEnds_[i + 1] = static_cast<std::uint32_t>(end);
  }
}

std::string_view PostingBlock::positions(std::size_t index) {
  const std::uint32_t frequency = counts(index).frequency;
  if (index < positioned_) positioned_ = positionOffset_ = 0;
  std::size_t skipped = index - positioned_;
  for (std::size_t i = positioned_; repeats_.width > 0 && i < index; ++i) skipped += repeats_[i];
  const std::size_t begin = skipVarints(encodedPositions_, positionOffset_, skipped);
  positionOffset_ = skipVarints(encodedPositions_, begin, frequency);
  positioned_ = index + 1;
  return encodedPositions_.substr(begin, positionOffset_ - begin);
}

Posting PostingBlock::posting(std::size_t index) {
  decodeKeys();
  const Impact impact = counts(index);
  return {key(index), impact.length, impact.frequency, positions(index)};
}

}  // namespace bennu
