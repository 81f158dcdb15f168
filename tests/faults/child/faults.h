// Makes the C library's calls that change files go wrong, for every library of the process.
#pragma once

#include <cstdint>
#include <filesystem>

namespace bennu::test {

enum class Fault : std::uint8_t {
  Kill,
  PowerLoss,  // A kill that also leaves, in `folder`.after, only what a disk must have kept.
  FullDisk,   // That call and all after it fail, apart from deletions.
  IoError,    // That call alone fails.
};

// All that is in `folder` now counts as synced. Call it before any other thread starts.
void watchFolder(const std::filesystem::path& folder);

// From now on it counts writes, syncs, links, renames and deletions, and the fault comes at number
// `call`.
void armFault(Fault fault, int call);
// Returns whether the fault came.
bool disarmFault();

}  // namespace bennu::test
