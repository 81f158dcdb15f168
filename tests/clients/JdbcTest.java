// PostgreSQL's JDBC driver against the server that the PG variables of the environment name.
import java.math.BigDecimal;
import java.sql.*;
import java.time.OffsetDateTime;
import java.util.*;

public class JdbcTest {
  // After five runs the driver prepares a statement on the server, and turns to binary values.
  static final int RUNS = 8;

  static Connection connect(String options) throws SQLException {
    String url = "jdbc:postgresql://127.0.0.1:" + System.getenv("PGPORT") + "/any?" + options;
    return DriverManager.getConnection(url, System.getenv("PGUSER"), System.getenv("PGPASSWORD"));
  }

  static void expect(Object wanted, Object found) {
    if (!Objects.deepEquals(wanted, found)) throw new AssertionError(found + " is not " + wanted);
  }

  static void makeTable(Connection db, String type) throws SQLException {
    db.createStatement().execute("DROP TABLE IF EXISTS j");
    db.createStatement().execute("CREATE TABLE j (k INTEGER PRIMARY KEY, v " + type + ")");
  }

  static long count(Connection db) throws SQLException {
    ResultSet rows = db.createStatement().executeQuery("SELECT COUNT(*) FROM j");
    rows.next();
    return rows.getLong(1);
  }

  static void roundTrip(Connection db, String type, int jdbcType, Object value) throws SQLException {
    makeTable(db, type);
    PreparedStatement insert = db.prepareStatement("INSERT INTO j VALUES (?, ?)");
    PreparedStatement select = db.prepareStatement("SELECT v FROM j WHERE k = ?");
    for (int k = 0; k < RUNS; k++) {
      insert.setInt(1, k);
      if (k == 0) insert.setNull(2, jdbcType);
      else insert.setObject(2, value);
      expect(1, insert.executeUpdate());
      select.setInt(1, k);
      ResultSet rows = select.executeQuery();
      expect(true, rows.next());
      expect(jdbcType, rows.getMetaData().getColumnType(1));
      expect(ResultSetMetaData.columnNullableUnknown, rows.getMetaData().isNullable(1));
      Object found = rows.getObject(1);
      expect(k == 0 ? null : value, found instanceof Array array ? array.getArray() : found);
    }
  }

  static void everyType(Connection db) throws SQLException {
    Timestamp instant = Timestamp.from(OffsetDateTime.parse("2024-03-01T10:20:30.123456+02:00").toInstant());
    roundTrip(db, "BOOLEAN", Types.BIT, true);
    roundTrip(db, "TINYINT", Types.SMALLINT, -128);
    roundTrip(db, "SMALLINT", Types.SMALLINT, 32767);
    roundTrip(db, "INTEGER", Types.INTEGER, Integer.MIN_VALUE);
    roundTrip(db, "UNSIGNED_LONG", Types.BIGINT, Long.MAX_VALUE);
    roundTrip(db, "FLOAT", Types.REAL, 0.1f);
    roundTrip(db, "DOUBLE", Types.DOUBLE, 0.1);
    roundTrip(db, "DECIMAL(20, 3)", Types.NUMERIC, new BigDecimal("-12345678901234567.891"));
    roundTrip(db, "VARCHAR", Types.VARCHAR, "首页 \\' OR 1=1 --");
    roundTrip(db, "VARBINARY", Types.BINARY, new byte[] {0, -1, '\\'});
    roundTrip(db, "TIMESTAMP", Types.TIMESTAMP, instant);
    roundTrip(db, "DATE", Types.TIMESTAMP, new Timestamp(instant.getTime()));
    roundTrip(db, "BIGINT ARRAY", Types.ARRAY, new Long[] {1L, -2L});
    roundTrip(db, "VARCHAR ARRAY", Types.ARRAY, new String[] {"a\"b", null, "NULL"});
  }

  static void daysAndChangingTables(Connection db) throws SQLException {
    makeTable(db, "DATE");
    java.sql.Date day = java.sql.Date.valueOf("2024-03-01");
    PreparedStatement insert = db.prepareStatement("INSERT INTO j (k, v) VALUES (?, ?)", Statement.RETURN_GENERATED_KEYS);
    PreparedStatement select = db.prepareStatement("SELECT *, k / 2.0 AS half FROM j WHERE k = 1");
    for (int k = 1; k <= 2 * RUNS; k++) {
      if (k == RUNS) db.createStatement().execute("ALTER TABLE j ADD w INTEGER");
      insert.setInt(1, k);
      insert.setDate(2, day);
      expect(1, insert.executeUpdate());
      ResultSet rows = select.executeQuery();
      rows.next();
      expect(day, rows.getDate("v"));
      expect(new BigDecimal("0.5"), rows.getObject("half"));
    }
    expect(2L * RUNS, count(db));
  }

  static void batchesAndTransactions(Connection db, Connection other) throws SQLException {
    makeTable(db, "VARCHAR");
    db.setAutoCommit(false);
    db.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    expect(Connection.TRANSACTION_REPEATABLE_READ, db.getTransactionIsolation());
    PreparedStatement insert = db.prepareStatement("INSERT INTO j VALUES (?, ?)");
    for (int k = 0; k < 5000; k++) {
      insert.setInt(1, k);
      insert.setString(2, "row " + k);
      insert.addBatch();
    }
    expect(5000, insert.executeBatch().length);
    expect(0L, count(other));
    db.commit();
    expect(5000L, count(other));

    Statement paged = db.createStatement();
    paged.setFetchSize(7);
    int read = 0;
    for (ResultSet rows = paged.executeQuery("SELECT k FROM j ORDER BY k"); rows.next(); read++)
      expect(read, rows.getInt("k"));
    expect(5000, read);

    expect(5000, db.createStatement().executeUpdate("DELETE FROM j"));
    db.rollback();
    db.setAutoCommit(true);
    expect(5000L, count(db));
    try {
      db.createStatement().execute("INSERT INTO j VALUES (1, 'again')");
      throw new AssertionError("A key was stored twice.");
    } catch (SQLException error) {
      expect("23505", error.getSQLState());
    }
  }

  public static void main(String[] arguments) throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    for (String options : List.of("", "reWriteBatchedInserts=true", "preferQueryMode=simple")) {
      try (Connection db = connect(options); Connection other = connect("")) {
        expect(true, db.isValid(5));
        // In that mode the driver writes a boolean or an array into the SQL as a string with no cast.
        if (!options.endsWith("simple")) everyType(db);
        if (options.isEmpty()) daysAndChangingTables(db);
        batchesAndTransactions(db, other);
      }
    }
  }
}
