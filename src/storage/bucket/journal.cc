#include "storage/bucket/journal.h"

#include "base/common/bytes.h"

namespace bennu {
namespace {

void appendBlob(std::string& out, const Blob& blob) {
  appendVarint(out, blob.position);
  appendLittleEndian(out, blob.id);
  appendVarint(out, blob.size);
}

Blob takeBlob(std::string_view& input) {
  return {takeVarint(input), takeLittleEndian<std::uint64_t>(input), takeVarint(input)};
}

void appendTime(std::string& out, std::int64_t time) { appendVarint(out, zigzag(time)); }

std::int64_t takeTime(std::string_view& input) { return unzigzag(takeVarint(input)); }

}  // namespace

void Edit::appendTo(std::string& out) const {
  appendLittleEndian(out, kind);
  appendTime(out, time);
  appendSized(out, name);
  kind == Kind::AddBlob ? appendBlob(out, blob) : appendSized(out, bytes);
}

Edit Edit::take(std::string_view& input) {
  Edit edit{takeLittleEndian<Kind>(input)};
  if (edit.kind < Kind::CreateLog || edit.kind > Kind::Retire) failTruncated();
  edit.time = takeTime(input);
  edit.name = takeSized(input);
  if (edit.kind == Kind::AddBlob) {
    edit.blob = takeBlob(input);
  } else {
    edit.bytes = takeSized(input);
  }
  return edit;
}

std::string JournalEntry::encode() const {
  std::string out;
  appendLittleEndian(out, holder);
  appendLittleEndian(out, nonce);
  appendTime(out, retention);
  appendVarint(out, unsigned{isFence});
  return out += edits;
}

JournalEntry JournalEntry::decode(std::string_view bytes) {
  return {takeLittleEndian<std::uint64_t>(bytes), takeLittleEndian<std::uint64_t>(bytes),
          takeTime(bytes), takeVarint(bytes) != 0, std::string(bytes)};
}

// A log that has been deleted may still be open, and what is then appended to it is dropped.
void JournalState::apply(const Edit& edit) {
  const auto file = files.find(edit.name);
  const bool exists = file != files.end();
  switch (edit.kind) {
    case Edit::Kind::CreateLog: files[std::string(edit.name)] = {}; break;
    case Edit::Kind::AddBlob: files[std::string(edit.name)] = {edit.blob}; break;
    case Edit::Kind::Retire: retired.emplace_back(edit.name); break;
    case Edit::Kind::Append:
      if (exists) file->second.bytes.Append(edit.bytes);
      break;
    case Edit::Kind::Rename:
      if (exists) files[std::string(edit.bytes)] = std::move(files.extract(file).mapped());
      break;
    case Edit::Kind::Delete:
      if (exists) files.erase(file);
      break;
  }
  ++editCount;
  time = edit.time;
}

bool JournalState::apply(const JournalEntry& entry, std::int64_t until) {
  for (std::string_view edits = entry.edits; !edits.empty();) {
    const Edit edit = Edit::take(edits);
    if (edit.time > until) return false;
    apply(edit);
  }
  ++position;
  holder = entry.holder;
  retention = entry.retention;
  if (entry.isFence) fences.push_back(position);
  return true;
}

std::string Checkpoint::encode() const {
  std::string out;
  for (const std::uint64_t number : {floor, state.position, state.editCount, state.holder})
    appendVarint(out, number);
  appendTime(out, state.time);
  appendTime(out, state.retention);
  appendVarint(out, state.fences.size());
  for (const std::uint64_t position : state.fences) appendVarint(out, position);
  appendVarint(out, state.retired.size());
  for (const std::string& path : state.retired) appendSized(out, path);
  for (const auto& [name, file] : state.files) {
    appendSized(out, name);
    appendVarint(out, unsigned{file.blob.has_value()});
    if (file.blob) {
      appendBlob(out, *file.blob);
      continue;
    }
    const auto saved = savedLogs.find(name);
    const std::vector<Blob>& pieces =
        saved == savedLogs.end() ? std::vector<Blob>() : saved->second;
    appendVarint(out, pieces.size());
    for (const Blob& piece : pieces) appendBlob(out, piece);
    appendSized(out, std::string(file.bytes));
  }
  return out;
}

Checkpoint Checkpoint::decode(std::string_view bytes) {
  Checkpoint checkpoint{.floor = takeVarint(bytes)};
  JournalState& state = checkpoint.state;
  for (std::uint64_t* number : {&state.position, &state.editCount, &state.holder})
    *number = takeVarint(bytes);
  state.time = takeTime(bytes);
  state.retention = takeTime(bytes);
  for (std::uint64_t left = takeVarint(bytes); left > 0; --left)
    state.fences.push_back(takeVarint(bytes));
  for (std::uint64_t left = takeVarint(bytes); left > 0; --left)
    state.retired.emplace_back(takeSized(bytes));
  while (!bytes.empty()) {
    const std::string name(takeSized(bytes));
    JournalFile& file = state.files[name];
    if (takeVarint(bytes) != 0) {
      file.blob = takeBlob(bytes);
      continue;
    }
    for (std::uint64_t left = takeVarint(bytes); left > 0; --left)
      checkpoint.savedLogs[name].push_back(takeBlob(bytes));
    file.bytes = takeSized(bytes);
  }
  return checkpoint;
}

}  // namespace bennu
