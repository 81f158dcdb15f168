// A database in a bucket is a set of files, and a journal of the edits that have been made to them.
// The edits have one order, so the files after any number of them are what a crash could have left
// on a disk. docs/internals/buckets.md describes the design and the encodings.
#pragma once

#include <absl/strings/cord.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

// Bytes that are written once, and stored in objects of their own.
struct Blob {
  std::uint64_t position = 0;  // The journal's position when the upload began.
  std::uint64_t id = 0;
  std::uint64_t size = 0;
};

// A file is either a blob, or a log whose bytes are in the journal itself.
struct JournalFile {
  std::optional<Blob> blob;
  absl::Cord bytes;

  [[nodiscard]] std::uint64_t size() const { return blob ? blob->size : bytes.size(); }
};

using FileTree = std::map<std::string, JournalFile, std::less<>>;

struct Edit {
  enum class Kind : std::uint8_t {
    CreateLog = 1,
    Append,
    AddBlob,
    Rename,  // `bytes` is the new name.
    Delete,
    Retire,  // `name` is the path of a file outside the database, which has become garbage.
  };

  Kind kind = Kind::Delete;
  std::string_view name;
  std::string_view bytes;
  Blob blob;
  std::int64_t time = 0;  // In milliseconds since 1970. It never goes back.

  void appendTo(std::string& out) const;
  // The result points into `input`.
  [[nodiscard]] static Edit take(std::string_view& input);
};

// One object of the journal. Only one writer can create the entry at a position.
struct JournalEntry {
  std::uint64_t holder = 0;    // The claim on the database, or zero if it has been released.
  std::uint64_t nonce = 0;     // It tells the entries of two processes apart.
  std::int64_t retention = 0;  // In milliseconds.
  // Whether the entry stands in the way of a writer that may still be running.
  bool isFence = false;
  std::string edits;

  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static JournalEntry decode(std::string_view bytes);
};

// What the entries up to a position add up to.
struct JournalState {
  std::uint64_t position = 0;
  std::uint64_t editCount = 0;
  std::int64_t time = 0;
  std::uint64_t holder = 0;
  std::int64_t retention = 0;
  std::vector<std::uint64_t> fences;  // The positions of those entries, in ascending order.
  std::vector<std::string> retired;
  FileTree files;

  void apply(const Edit& edit);
  // Applies the next entry. If it has an edit that is later than `until`, this stops there, leaves
  // the position as it is, and returns false.
  bool apply(const JournalEntry& entry, std::int64_t until = INT64_MAX);
};

// A state that has been saved, so that no earlier entry need be read.
struct Checkpoint {
  JournalState state;
  // The starts of long logs, which are missing from the bytes in `state`.
  std::map<std::string, std::vector<Blob>> savedLogs;
  // A blob from before this position that the checkpoint does not name is never named again.
  std::uint64_t floor = 0;

  [[nodiscard]] std::string encode() const;
  [[nodiscard]] static Checkpoint decode(std::string_view bytes);
};

}  // namespace bennu
