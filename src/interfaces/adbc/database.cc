#include "interfaces/adbc/database.h"

#include <bennu/files.h>

#include "interfaces/adbc/options.h"

namespace bennu::adbc {

void DriverDatabase::setOption(std::string_view key, std::string_view value) {
  if (key != ADBC_OPTION_URI) failUnknownOption(ADBC_STATUS_NOT_IMPLEMENTED, key);
  if (database_) throw DriverError(ADBC_STATUS_INVALID_STATE, "The database is already open.");
  url_ = value;
}

std::string DriverDatabase::getOption(std::string_view key) const {
  if (key != ADBC_OPTION_URI || !url_) failUnknownOption(ADBC_STATUS_NOT_FOUND, key);
  return *url_;
}

void DriverDatabase::open() {
  if (database_) throw DriverError(ADBC_STATUS_INVALID_STATE, "The database is already open.");
  if (!url_)
    throw DriverError(ADBC_STATUS_INVALID_ARGUMENT,
                      "Set the option uri to a URL such as bennu:DIR or bennu::memory:.");
  enableFiles();
  database_ = Database::open(*url_);
}

Connection DriverDatabase::connect() const {
  if (!database_) throw DriverError(ADBC_STATUS_INVALID_STATE, "The database is not open.");
  return database_->connect({{"AutoCommit", "true"}});
}

}  // namespace bennu::adbc
