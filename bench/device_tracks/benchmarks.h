#pragma once

#include "device_tracks/tracks.h"
#include "harness/suite.h"

namespace bench::device_tracks {

void addBenchmarks(Suite& suite, Tracks& tracks);

}  // namespace bench::device_tracks
