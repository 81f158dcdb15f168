#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/common/spill_file.h"

namespace bennu {

// A temporary file of keys and values in key order, which can be searched and read in both
// directions. Only a sparse index and a Bloom filter stay in memory, which is about two bytes for
// each entry. One thread writes it. After finish(), any number of threads may read it.
class SortedFile {
 public:
  // A position in the file. A move returns whether it has reached an entry. For one thread.
  class Cursor {
   public:
    explicit Cursor(const SortedFile& file) : file_(&file) {}

    // Moves to the first entry whose key is at or above `bound`.
    bool seek(std::string_view bound);
    // Moves to the last entry whose key is below `bound`.
    bool seekBefore(std::string_view bound);
    bool next();
    bool previous();

    // Both are valid until the next move.
    [[nodiscard]] std::string_view key() const { return entries_[position_].first; }
    [[nodiscard]] std::string_view value() const { return entries_[position_].second; }

   private:
    void load(std::size_t block);
    void locate(std::string_view bound);

    const SortedFile* file_;
    std::size_t block_ = SIZE_MAX;
    std::string bytes_;
    std::vector<std::pair<std::string_view, std::string_view>> entries_;
    std::size_t position_ = 0;
  };

  // `maxEntries` sizes the Bloom filter.
  SortedFile(const std::filesystem::path& directory, std::size_t maxEntries);

  // Keys must rise.
  void add(std::string_view key, std::string_view value);
  void finish();

  [[nodiscard]] std::size_t size() const { return size_; }
  // Returns the value of a key, which points into `scratch`.
  [[nodiscard]] std::optional<std::string_view> find(std::string_view key,
                                                     std::string& scratch) const;

 private:
  struct Block {
    std::string firstKey;
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };

  // Returns the last block whose first key is at or below `key`, or else the first block.
  [[nodiscard]] std::size_t blockOf(std::string_view key) const;
  void flush();

  SpillFile file_;
  std::vector<Block> blocks_;
  std::vector<std::uint64_t> filter_;
  std::string unwritten_;
  std::uint64_t bytes_ = 0;
  std::size_t size_ = 0;
};

}  // namespace bennu
