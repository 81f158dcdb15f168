#include "execution/sort/abbreviated_keys.h"

namespace bennu {

void KeyAbbreviator::note(std::string_view key) {
  Bytes padded{};
  key.copy(reinterpret_cast<char*>(padded.data()), padded.size());
  hasLongKeys_ |= key.size() > watchedBytes;
  compareWithFirst(padded);
}

void KeyAbbreviator::include(const KeyAbbreviator& other) {
  if (other.isEmpty_) return;
  hasLongKeys_ |= other.hasLongKeys_;
  for (std::size_t i = 0; i < watchedBytes; ++i) differs_[i] |= other.differs_[i];
  compareWithFirst(other.first_);
  choosePositions();
}

void KeyAbbreviator::compareWithFirst(const Bytes& key) {
  if (isEmpty_) first_ = key;
  isEmpty_ = false;
  std::uint8_t news = 0;
#pragma omp simd reduction(| : news)
  for (std::size_t i = 0; i < watchedBytes; ++i)
    news |= static_cast<std::uint8_t>((key[i] ^ first_[i]) & ~differs_[i]);
  if (news == 0) return;
  for (std::size_t i = 0; i < watchedBytes; ++i) {
    if (key[i] != first_[i]) differs_[i] = UINT8_MAX;
  }
  choosePositions();
}

void KeyAbbreviator::choosePositions() {
  count_ = 0;
  for (std::uint8_t position = 0; position < watchedBytes; ++position) {
    if (!differs_[position]) continue;
    if (count_ < positions_.size()) {
      positions_[count_++] = position;
    } else {
      hasMorePositions_ = true;
    }
  }
}

}  // namespace bennu
