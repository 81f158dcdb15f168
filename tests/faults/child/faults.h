// Injects faults into the C library's calls that change files, for every library in the process.
#pragma once

#include <cstdint>
#include <filesystem>

namespace bennu::test {

enum class Fault : std::uint8_t {
  Kill,
  PowerLoss,  // A kill that also writes to `folder`.after the files that survive a power loss.
  FullDisk,   // The chosen call and all later calls fail, apart from deletions.
  IoError,    // Only the chosen call fails.
};

// Starts tracking what is synced in `folder`, whose present contents count as synced. Call this
// before any other thread starts.
void watchFolder(const std::filesystem::path& folder);

// Starts counting writes, syncs, links, renames and deletions, and injects `fault` at the call
// whose number is `call`.
void armFault(Fault fault, int call);
// Stops injecting the fault, and returns whether it occurred.
bool disarmFault();

}  // namespace bennu::test
