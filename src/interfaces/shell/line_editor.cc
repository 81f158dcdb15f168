#include "interfaces/shell/line_editor.h"

#include <fmt/format.h>
#include <langinfo.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <span>
#include <utility>

#include "interfaces/shell/terminal_text.h"

// NOLINTBEGIN(*-pro-type-vararg, concurrency-mt-unsafe): libedit's calls, on the main thread.
namespace bennu::shell {
namespace {

std::string historyPath() {
  if (const char* path = std::getenv("BENNU_HISTORY")) return path;
  const char* home = std::getenv("HOME");
  return home ? std::string(home) + "/.bennu_history" : "";
}

void list(const std::vector<std::string>& candidates) {
  constexpr std::size_t maxListed = 100;
  constexpr std::size_t lineWidth = 78;
  std::string text = "\n";
  std::size_t used = 0;
  for (const std::string& candidate :
       std::span(candidates).first(std::min(candidates.size(), maxListed))) {
    const std::size_t width = displayWidth(candidate) + 2;
    if (used > 0 && used + width > lineWidth) text += '\n';
    used = text.ends_with('\n') ? width : used + width;
    text += candidate + "  ";
  }
  fmt::println("{}{}", text, candidates.size() > maxListed ? "…" : "");
}

}  // namespace

LineEditor::LineEditor(Completer completer)
    : completer_(std::move(completer)), historyPath_(historyPath()), history_(history_init()) {
  constexpr int maxEntries = 2000;
  // SQL is UTF-8, and in a locale with any other encoding libedit would drop non-ASCII characters.
  if (!std::setlocale(LC_CTYPE, "") || std::string_view(nl_langinfo(CODESET)) != "UTF-8")
    std::setlocale(LC_CTYPE, "C.UTF-8");
  HistEvent event;
  history(history_, &event, H_SETSIZE, maxEntries);
  history(history_, &event, H_SETUNIQUE, 1);
  if (!historyPath_.empty()) history(history_, &event, H_LOAD, historyPath_.c_str());

  editor_ = el_init("bennu", stdin, stdout, stderr);
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_PROMPT, promptOf);
  el_set(editor_, EL_HIST, history, history_);
  el_set(editor_, EL_ADDFN, "complete", "Complete a word", onTab);
  el_set(editor_, EL_BIND, "^I", "complete", nullptr);
  el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(editor_, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_source(editor_, nullptr);
}

LineEditor::~LineEditor() {
  el_end(editor_);
  history_end(history_);
}

LineEditor& LineEditor::of(EditLine* editor) {
  void* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  return *static_cast<LineEditor*>(self);
}

char* LineEditor::promptOf(EditLine* editor) { return of(editor).prompt_.data(); }

std::optional<std::string> LineEditor::read(std::string prompt) {
  prompt_ = std::move(prompt);
  el_resize(editor_);
  // Prepare the terminal now. Otherwise libedit would print the prompt first, and a Ctrl-D typed
  // straight after the prompt could be lost.
  el_set(editor_, EL_PREP_TERM, 1);
  int size = 0;
  const char* line = el_gets(editor_, &size);
  return line && size > 0 ? std::optional<std::string>(line) : std::nullopt;
}

void LineEditor::remember(const std::string& entry) {
  HistEvent event;
  history(history_, &event, H_ENTER, entry.c_str());
  if (!historyPath_.empty()) history(history_, &event, H_SAVE, historyPath_.c_str());
}

std::vector<std::string> LineEditor::entries() const {
  std::vector<std::string> all;
  HistEvent event;
  for (int step = H_LAST; history(history_, &event, step) == 0; step = H_PREV)
    all.emplace_back(event.str);
  return all;
}

unsigned char LineEditor::onTab(EditLine* editor, int /*key*/) {
  try {
    return of(editor).completeWord();
  } catch (const std::exception&) {
    return CC_ERROR;
  }
}

unsigned char LineEditor::completeWord() {
  const LineInfo* line = el_line(editor_);
  const std::string typed(line->buffer, line->cursor);
  const auto insert = [&](const char* text) -> unsigned char {
    return el_insertstr(editor_, text) == 0 ? CC_REFRESH : CC_ERROR;
  };
  if (std::ranges::count(typed, '\'') % 2 == 1) return insert("\t");
  // A tab that is pasted as indentation or between words is not a request for completion.
  if (typed.empty() || typed.ends_with(' ')) return insert(" ");
  const auto [word, candidates] = completer_(typed);
  pollfd input{STDIN_FILENO, POLLIN, 0};
  const bool isPasted = ::poll(&input, 1, 0) > 0;
  if (candidates.empty()) return isPasted ? insert(" ") : CC_REFRESH_BEEP;

  std::size_t shared =
      std::ranges::mismatch(candidates.front(), candidates.back()).in1 - candidates.front().begin();
  while (shared > 0 && !startsCharacter(candidates.front()[shared])) --shared;
  if (isPasted && shared <= word.size()) return insert(" ");
  if (candidates.size() > 1 && shared <= word.size()) {
    list(candidates);
    return CC_REDISPLAY;
  }
  el_deletestr(editor_, static_cast<int>(std::ranges::count_if(word, startsCharacter)));
  el_insertstr(editor_, candidates.front().substr(0, shared).c_str());
  return CC_REFRESH;
}

}  // namespace bennu::shell
// NOLINTEND(*-pro-type-vararg, concurrency-mt-unsafe)
