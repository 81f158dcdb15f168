#include "interfaces/shell/output.h"

#include "interfaces/shell/terminal_text.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

namespace bennu::shell {
namespace {

constexpr const char* clearLine = "\r\x1b[K";

[[noreturn]] void failWriting(const std::string& what) {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "Cannot write " + what);
}

std::size_t columnsOf(int descriptor) {
  winsize window{};
  return ::ioctl(descriptor, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

}  // namespace

Output::Output(const Settings& settings)
    : settings_(settings),
      isTerminal_(::isatty(STDOUT_FILENO) == 1),
      isErrorTerminal_(::isatty(STDERR_FILENO) == 1) {}

std::size_t Output::width() const {
  return settings_.maxWidth > 0 ? settings_.maxWidth : columnsOf(STDOUT_FILENO);
}

std::string Output::styled(std::string_view text, Style style, bool isTerminal) const {
  constexpr auto codes = std::to_array<std::string_view>({"", "1", "2", "31"});
  if (style == Style::Plain || !isTerminal || !settings_.usesColour) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)), text);
}

void Output::write(std::string_view text, Style style) {
  endProgress();
  record(text);
  const std::string shown = styled(text, style, isTerminal_);
  if (std::fwrite(shown.data(), 1, shown.size(), stdout) != shown.size())
    failWriting("the results");
}

void Output::flush() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) failWriting("the results");
  if (isRecording() && !record_.flush()) stopRecording();
}

void Output::report(std::string_view line, Style style) {
  endProgress();
  // Flushing keeps the lines in order when both streams go to the same destination.
  std::fflush(stdout);
  const std::string text = printable(line);
  record(text + '\n');
  std::fputs((styled(text, style, isErrorTerminal_) + '\n').c_str(), stderr);
}

void Output::showProgress(const Progress& progress) {
  if (!mayShowProgress_ || !isErrorTerminal_ || !settings_.showsProgress) return;
  constexpr std::size_t labelWidth = 20;
  const std::size_t columns = columnsOf(STDERR_FILENO);
  const std::size_t width =
      columns == 0 ? 40 : std::clamp(columns, labelWidth, labelWidth + 40) - labelWidth;
  std::string bar = fmt::format("{}...", progress.phase);
  if (progress.fraction) {
    const std::string done(
        static_cast<std::size_t>(*progress.fraction * static_cast<double>(width)), '#');
    bar =
        fmt::format("{:3.0f}% [{:<{}}] {}", *progress.fraction * 100, done, width, progress.phase);
  }
  std::fputs((clearLine + bar).c_str(), stderr);
  hasBar_ = true;
}

void Output::endProgress() {
  mayShowProgress_ = false;
  if (std::exchange(hasBar_, false)) std::fputs(clearLine, stderr);
}

void Output::startRecording(const std::string& path) {
  record_.open(path);
  if (!record_) failWriting(path);
}

void Output::stopRecording() {
  record_.close();
  const bool hasFailed = record_.fail();
  record_.clear();
  if (hasFailed) failWriting("the record");
}

void Output::record(std::string_view text) {
  if (isRecording()) record_ << text;
}

}  // namespace bennu::shell
