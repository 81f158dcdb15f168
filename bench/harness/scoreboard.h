// The final table: Bennu's figures beside its peers', judged against the targets.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace bench {

// The ratio is Bennu's figure over the peer's, but the inverse for TimesFaster.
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

  // To standard output, in the order added.
  void print() const;
  // Throws if the file cannot be written.
  void writeCsv(const std::filesystem::path& file) const;

 private:
  std::vector<Measure> measures_;
};

}  // namespace bench
