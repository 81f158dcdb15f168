#include "storage/codec/file_record.h"

#include "base/common/bytes.h"
#include "storage/codec/row_key.h"

namespace bennu {

FileRecord FileRecord::decode(std::string_view key, std::string_view value) {
  FileRecord record{.first = std::string(key.substr(1))};
  record.location.root = takeSized(value);
  record.location.path = takeSized(value);
  record.last = takeSized(value);
  record.rows = takeVarint(value);
  record.bytes = takeVarint(value);
  record.footerHash = takeLittleEndian<std::uint64_t>(value);
  record.writtenAt = unzigzag(takeVarint(value));
  return record;
}

std::string FileRecord::key() const { return fileSpace + first; }

std::string FileRecord::value() const {
  std::string encoded;
  appendSized(encoded, location.root);
  appendSized(encoded, location.path);
  appendSized(encoded, last);
  appendVarint(encoded, rows);
  appendVarint(encoded, bytes);
  appendLittleEndian(encoded, footerHash.value_or(0));
  appendVarint(encoded, zigzag(writtenAt));
  return encoded;
}

}  // namespace bennu
