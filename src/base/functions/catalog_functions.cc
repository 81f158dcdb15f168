// Functions that return the names of the codes in SYSTEM.CATALOG. They return NULL for an unknown
// code.
#include <map>

#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"

namespace bennu {
namespace {

template <typename Code>
void addWords(FunctionRegistry& registry, const char* name, const char* column,
              const std::map<Code, std::string_view>& words) {
  registry.add(
      scalar({name, std::string("The name of a code in ") + column + '.'}, [words](Code code) {
        const auto found = words.find(code);
        return found == words.end() ? std::nullopt : std::optional(found->second);
      }));
}

}  // namespace

void addCatalogFunctions(FunctionRegistry& registry) {
  using Letter = std::string_view;
  addWords<Letter>(
      registry, "SQLTABLETYPE", "TABLE_TYPE",
      {{"u", "TABLE"}, {"v", "VIEW"}, {"i", "INDEX"}, {"s", "SYSTEM TABLE"}, {"c", "CDC"}});
  addWords<Letter>(registry, "INDEXSTATENAME", "INDEX_STATE",
                   {{"b", "BUILDING"}, {"a", "ACTIVE"}, {"i", "INACTIVE"}, {"x", "DISABLE"}});
  addWords<std::int64_t>(registry, "SQLVIEWTYPE", "VIEW_TYPE",
                         {{1, "MAPPED"}, {2, "READ_ONLY"}, {3, "UPDATABLE"}});
  addWords<std::int64_t>(
      registry, "SQLINDEXTYPE", "INDEX_TYPE",
      {{1, "GLOBAL"}, {2, "LOCAL"}, {3, "UNCOVERED_GLOBAL"}, {4, "FULLTEXT"}, {5, "INVERTED"}});

  std::map<std::int64_t, std::string_view> names;
  std::map<std::int64_t, std::int32_t> jdbcNumbers;
  for (const NamedType& named : allTypes()) {
    const DataType array = DataType::arrayOf(named.type);
    names[named.jdbcNumber] = named.name;
    names[array.jdbcNumber()] = array.name();
    jdbcNumbers[named.jdbcNumber] = DataType(named.type.id).jdbcNumber();
    jdbcNumbers[array.jdbcNumber()] = 2003;
  }
  addWords(registry, "SQLTYPENAME", "DATA_TYPE", names);
  registry.add(scalar({"EXTERNALSQLTYPEID", "The standard JDBC number of a code in DATA_TYPE."},
                      [jdbcNumbers](std::int64_t code) {
                        const auto found = jdbcNumbers.find(code);
                        return found == jdbcNumbers.end() ? std::nullopt
                                                          : std::optional(found->second);
                      }));
}

}  // namespace bennu
