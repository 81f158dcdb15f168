// The final table of results, which compares Bennu's figures with other engines' and with targets.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace bench {

// A goal bounds the ratio of Bennu's figure to the peer's. TimesFaster bounds the inverse ratio.
enum class Goal : std::uint8_t { None, Below, AtMost, AtLeast, TimesFaster };

struct Target {
  Goal goal = Goal::None;
  double ratio = 0;
};

struct Measure {
  std::string name;
  std::string unit;
  double bennu = 0;
  std::string peerName;
  double peer = 0;
  Target target;
};

class Scoreboard {
 public:
  void add(Measure measure);

  // Prints the measures to standard output, in the order in which they were added.
  void print() const;
  // Throws if the file cannot be written.
  void writeCsv(const std::filesystem::path& file) const;

 private:
  std::vector<Measure> measures_;
};

}  // namespace bench
