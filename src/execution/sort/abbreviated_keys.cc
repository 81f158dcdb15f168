#include "execution/sort/abbreviated_keys.h"

namespace bennu {

void KeyHeads::note(std::string_view key) {
  Bytes padded{};
  key.copy(reinterpret_cast<char*>(padded.data()), padded.size());
  hasLongKeys_ |= key.size() > watchedBytes;
  compareWithFirst(padded);
}

void KeyHeads::include(const KeyHeads& other) {
  if (other.isEmpty_) return;
  hasLongKeys_ |= other.hasLongKeys_;
  for (std::size_t i = 0; i < watchedBytes; ++i) differs_[i] |= other.differs_[i];
  compareWithFirst(other.first_);
  choosePlaces();
}

void KeyHeads::compareWithFirst(const Bytes& key) {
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
  choosePlaces();
}

void KeyHeads::choosePlaces() {
  count_ = 0;
  for (std::uint8_t place = 0; place < watchedBytes; ++place) {
    if (!differs_[place]) continue;
    if (count_ < places_.size()) {
      places_[count_++] = place;
    } else {
      hasMorePlaces_ = true;
    }
  }
}

}  // namespace bennu
