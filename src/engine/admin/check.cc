#include "engine/admin/check.h"

#include "base/types/named_rows.h"
#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"
#include "sql/parser/parser.h"
#include "sql/parser/sql_names.h"
#include "storage/integrity/constraint_check.h"
#include "storage/integrity/file_check.h"
#include "storage/integrity/row_check.h"
#include "storage/integrity/segment_check.h"

namespace bennu {
namespace {

// Runs the integrity checks at one read point, and records each fault with its remedy.
class Checker {
 public:
  Checker(const CommandContext& context, const ReadPoint& point, RowBuffer& faults)
      : engine_(context.session.engine()),
        cancellation_(context.cancellation),
        point_(point),
        faults_(faults),
        memory_(engine_.memory()) {}

  void checkCatalog() {
    attempt({"SYSTEM.CATALOG", "", std::string(restore)}, [&](const ReportFault& /*report*/) {
      storage().metadata().verifyFiles(verifiedFiles_, cancellation_);
    });
  }

  // The other checks may find in the local cache what the bucket has lost.
  void checkObjects() {
    attempt({"SYSTEM.CATALOG", "", std::string(restore)},
            [&](const ReportFault& /*report*/) { storage().verifyObjects(cancellation_); });
  }

  void check(const Table& table) {
    const std::string name = table.name.toString();
    bool areFilesSound = true;
    const bool areRowsReadable =
        attempt({name, "", std::string(restore)}, [&](const ReportFault& report) {
          point_.version->store(table.layout).keySpace().verifyFiles(verifiedFiles_, cancellation_);
          if (table.history)
            point_.version->store(table.history->layout)
                .keySpace()
                .verifyFiles(verifiedFiles_, cancellation_);
          areFilesSound = checkFiles(checkContext(table, report));
          if (areFilesSound) checkRows(checkContext(table, report));
        });
    // Segments and indexes are checked against the rows, so the rows must be sound.
    if (!areRowsReadable || !areFilesSound) return;
    checkStoreSegments(table, table.layout, "");
    checkConstraints(table);

    for (const Index* index : table.visibleIndexes()) {
      if (!index->isComplete()) continue;
      const std::string remedy =
          fmt::format("ALTER INDEX {} ON {} REBUILD", formatName(index->visibleName()),
                      sqlName(index->view ? index->view->name.name : table.name));
      const bool isReadable = attempt({name, index->visibleName(), remedy}, [&](const ReportFault&
                                                                                    report) {
        point_.version->store(index->layout).keySpace().verifyFiles(verifiedFiles_, cancellation_);
        checkIndex(checkContext(table, report), *index, storage(), engine_.memory(),
                   engine_.pool());
      });
      if (isReadable) checkStoreSegments(table, index->layout, index->visibleName());
    }
  }

 private:
  static constexpr std::string_view restore = "Restore the database from a copy.";

  struct Subject {
    std::string table;
    std::string index;
    std::string remedy;
  };

  [[nodiscard]] Storage& storage() const {
    return engine_.catalogManager().sourceOf(*point_.version).storage();
  }

  [[nodiscard]] CheckContext checkContext(const Table& table, const ReportFault& report) {
    return {*point_.version, *point_.snapshot, table, cancellation_, report, verifiedFiles_};
  }

  void checkConstraints(const Table& table) {
    const ViewMaker viewOf = [&](const Table& /*table*/, const RowLayout& layout) {
      return StoreView{&layout, &point_.version->store(layout), point_.snapshot.get()};
    };
    attempt({table.name.toString(), "", "Change or delete the row."},
            [&](const ReportFault& reportFault) {
              const auto reportReason = [&](const SQLException& error) {
                reportFault(error.getReason(), "");
              };
              // NOT NULL has been checked with the rows, so only the conditions are left.
              Table conditionsOnly = table;
              for (Column& column : conditionsOnly.columns) column.isNullable = true;
              if (!table.checks.empty())
                checkRowConstraints(conditionsOnly, viewOf, cancellation_, reportReason);
              for (const ForeignKey& key : table.foreignKeys)
                checkForeignKey(table, key, *point_.version->catalog.findTable(key.parent), viewOf,
                                cancellation_, reportReason);
            });
  }

  void checkStoreSegments(const Table& table, const RowLayout& layout, const std::string& index) {
    attempt({table.name.toString(), index, "UPDATE STATISTICS " + table.name.toSql()},
            [&](const ReportFault& report) { checkSegments(checkContext(table, report), layout); });
  }

  // Runs `work`. If it throws Corruption, records that as one more fault and returns false.
  bool attempt(const Subject& subject, const std::function<void(const ReportFault&)>& work) {
    const ReportFault report = [&](std::string_view fault, std::string_view remedy) {
      faults_.append(std::array{Value(subject.table), cells::textOrNull(subject.index),
                                Value(fault), Value(remedy.empty() ? subject.remedy : remedy)});
      memory_.resize(faults_.bytesHeld(), "the faults that it has found");
    };
    try {
      work(report);
      return true;
    } catch (const SQLException& error) {
      if (!hasCode(error, ErrorCode::Corruption)) throw;
      report(error.getReason(), "");
      return false;
    }
  }

  Engine& engine_;
  const Cancellation& cancellation_;
  const ReadPoint& point_;
  RowBuffer& faults_;
  MemoryReservation memory_;
  VerifiedFiles verifiedFiles_{.mayBeDeleted = engine_.isReadOnly() && !engine_.volume()};
};

}  // namespace

std::vector<ResultColumn> checkColumns() {
  std::vector<ResultColumn> columns;
  for (const char* name : {"TABLE_NAME", "INDEX_NAME", "FAULT", "REMEDY"}) {
    columns.push_back({name, name, TypeId::Varchar});
  }
  return columns;
}

void runCheck(const CommandContext& context, const ast::Check& check, RowBuffer& faults) {
  context.requireNoTenant({}, "check tables");
  auto [version, snapshot] = context.session.engine().catalogManager().pin();
  const ReadPoint point{std::move(version), std::move(snapshot)};
  const Catalog& catalog = point.version->catalog;
  Checker checker(context, point, faults);
  if (check.table) {
    const TablePtr table =
        storedTableOf(catalog, resolveTableOrView(context.bindContext(catalog), *check.table),
                      check.table->name.position);
    return table->is<SystemTable>() ? checker.checkCatalog() : checker.check(*table);
  }
  checker.checkCatalog();
  checker.checkObjects();
  for (const auto& [name, table] : catalog.tables()) {
    if (!table->is<SystemTable>()) checker.check(*table);
  }
}

}  // namespace bennu
