#include "storage/parquet/parquet_file.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "base/common/text.h"
#include "storage/bucket/paths.h"

namespace bennu {
namespace {

[[noreturn]] void failUnreadable(const std::filesystem::path& path, std::string_view reason) {
  fail(ErrorCode::Corruption, "The Parquet file {} cannot be read: {}.", path.string(),
       text::trimRight(reason, ". \n"));
}

template <typename Test>
std::optional<std::size_t> findField(const files::Footer& footer, const Test& isWanted) {
  const std::vector<files::Field>& fields = footer.fields();
  const auto found = std::ranges::find_if(fields, isWanted);
  return found == fields.end() ? std::nullopt : std::optional<std::size_t>(found - fields.begin());
}

ParsedFooter parseFooter(std::string_view bytes, bool isOwn) {
  ParsedFooter parsed{files::library().parseFooter(bytes)};
  if (isOwn) parsed.note = ArchiveNote::decode(parsed.footer->note());
  return parsed;
}

}  // namespace

std::string readFooter(const InputFile& file) {
  constexpr std::string_view magic = "PAR1";
  constexpr std::size_t maxFooterBytes = std::size_t{256} << 20;
  std::array<char, sizeof(std::uint32_t) + magic.size()> tail{};
  if (file.size() < magic.size() + tail.size())
    failUnreadable(file.path(), "it is too short to be one");
  file.read(file.size() - tail.size(), tail);
  const std::size_t size = loadLittleEndian<std::uint32_t>(tail.data());
  if (!std::string_view(tail.data(), tail.size()).ends_with(magic) ||
      size > std::min(file.size() - tail.size(), maxFooterBytes)) {
    failUnreadable(file.path(), "it is cut short, is encrypted, or is another kind of file");
  }
  std::string footer(size, '\0');
  file.read(file.size() - tail.size() - size, footer);
  return footer;
}

ParquetFile::ParquetFile(const FileSystem& system, std::filesystem::path path, FileRecord record,
                         FooterCache& footers)
    : record_(std::move(record)),
      system_(system),
      path_(std::move(path)),
      stamp_(isOwn() || isObjectUrl(path_.native()) ? "" : inspectPath(path_).stamp) {
  std::unique_ptr<InputFile> file = open();
  if (isOwn() && file->size() != record_.bytes)
    failDamaged(
        fmt::format("it has {} bytes, and was written with {}", file->size(), record_.bytes));
  record_.bytes = file->size();

  std::string bytes;
  try {
    bytes = readFooter(*file);
  } catch (const SQLException&) {
    // An object does not stay readable when it is retired, as an open file does.
    if (!isOwn() || !isObjectUrl(path_.native())) throw;
    file = open();
    bytes = readFooter(*file);
  }
  requireUnchanged();
  if (isOwn() && hashBytes(bytes) != record_.footerHash)
    failDamaged("its footer is not the one that was written");
  const auto parse = [&] { return parseFooter(bytes, isOwn()); };
  parsed_ = guarded([&] { return footers.get(bytes, isOwn(), parse); });
  if (isObjectUrl(path_.native())) object_ = std::move(file);
}

DataType ParquetFile::columnTypeOf(const files::Field& field) const {
  const auto noted = parsed_->note.types.find(static_cast<ColumnId>(field.id));
  return noted == parsed_->note.types.end() ? field.type : noted->second;
}

std::unique_ptr<InputFile> ParquetFile::open() const {
  try {
    return std::make_unique<InputFile>(system_, path_);
  } catch (const SQLException&) {
    if (!isOwn() || !system_.exists(hiddenPathOf(path_))) throw;
    return std::make_unique<InputFile>(system_, hiddenPathOf(path_));
  }
}

// Bennu's own files need no such check, because all of their bytes are verified. Nor do objects,
// because each read names the version that it wants.
void ParquetFile::requireUnchanged() const {
  if (!stamp_.empty() && inspectPath(path_).stamp != stamp_)
    failDamaged("it changed while it was being read");
}

void ParquetFile::read(std::uint64_t offset, std::span<char> out) const {
  try {
    if (object_) return object_->read(offset, out);
  } catch (const SQLException& error) {
    // One of Bennu's own files may have been retired meanwhile, and so have its hidden name.
    if (!isOwn() || !hasCode(error, ErrorCode::Corruption)) throw;
  }
  const std::unique_ptr<InputFile> file = open();
  if (file->size() != record_.bytes) failDamaged("it changed while it was being read");
  file->read(offset, out);
  requireUnchanged();
}

std::filesystem::path hiddenPathOf(const std::filesystem::path& path) {
  return path.parent_path() / ('.' + path.filename().string() + ".tmp");
}

std::uint64_t ParquetFile::rows() const {
  return std::reduce(footer().groups().begin(), footer().groups().end());
}

std::optional<std::size_t> ParquetFile::fieldOf(ColumnId column) const {
  return findField(footer(),
                   [&](const files::Field& each) { return std::cmp_equal(each.id, column); });
}

std::optional<std::size_t> ParquetFile::fieldNamed(std::string_view name) const {
  return findField(footer(), [&](const files::Field& each) {
    return each.id == files::Field::noId && each.name == name;
  });
}

void ParquetFile::failDamaged(std::string_view reason) const { failUnreadable(path_, reason); }

}  // namespace bennu
