#include "harness/scoreboard.h"

#include <fmt/format.h>
#include <fmt/os.h>

#include <algorithm>
#include <string_view>
#include <utility>

namespace bench {
namespace {

struct Verdict {
  double ratio = 0;
  std::string target;
  std::string_view outcome;
};

std::string_view outcomeOf(bool met) { return met ? "met" : "MISSED"; }

Verdict judge(const Measure& measure) {
  const double ratio = measure.bennu / measure.peer;
  const double bound = measure.target.ratio;
  switch (measure.target.goal) {
    case Goal::Below: return {ratio, fmt::format("< {}", bound), outcomeOf(ratio < bound)};
    case Goal::AtMost: return {ratio, fmt::format("<= {}", bound), outcomeOf(ratio <= bound)};
    case Goal::AtLeast: return {ratio, fmt::format(">= {}", bound), outcomeOf(ratio >= bound)};
    case Goal::TimesFaster: {
      const double speedUp = measure.peer / measure.bennu;
      return {speedUp, fmt::format(">= {} times faster", bound), outcomeOf(speedUp >= bound)};
    }
    case Goal::None: break;
  }
  return {.ratio = ratio};
}

std::string formatFigure(double figure, std::string_view unit) {
  const int decimals = figure < 100 ? 2 : 0;
  return fmt::format("{:.{}f} {}", figure, decimals, unit);
}

}  // namespace

void Scoreboard::add(Measure measure) { measures_.push_back(std::move(measure)); }

void Scoreboard::print() const {
  if (measures_.empty()) return;
  std::size_t nameWidth = 0;
  for (const Measure& measure : measures_) nameWidth = std::max(nameWidth, measure.name.size());

  constexpr std::string_view layout = "{:<{}}  {:>15}  {:<14}  {:>15}  {:>7}  {:<18}  {}\n";
  fmt::print("\n");
  fmt::print(layout, "measure", nameWidth, "Bennu", "peer", "peer's figure", "ratio", "target",
             "result");
  for (const Measure& measure : measures_) {
    const Verdict verdict = judge(measure);
    fmt::print(layout, measure.name, nameWidth, formatFigure(measure.bennu, measure.unit),
               measure.peerName, formatFigure(measure.peer, measure.unit),
               fmt::format("{:.2f}", verdict.ratio), verdict.target, verdict.outcome);
  }
}

void Scoreboard::writeCsv(const std::filesystem::path& file) const {
  fmt::ostream out = fmt::output_file(file.string());
  out.print("measure,unit,bennu,peer,peer_figure,ratio,target,result\n");
  for (const Measure& measure : measures_) {
    const Verdict verdict = judge(measure);
    out.print("\"{}\",{},{:.3f},\"{}\",{:.3f},{:.3f},{},{}\n", measure.name, measure.unit,
              measure.bennu, measure.peerName, measure.peer, verdict.ratio, verdict.target,
              verdict.outcome);
  }
  out.close();
}

}  // namespace bench
