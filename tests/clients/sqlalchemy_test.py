"""Tries the server with an ORM, which finds it through the PG* variables of the environment."""

import datetime
import decimal
import unittest
import uuid

import sqlalchemy as sa
from sqlalchemy import orm
from sqlalchemy.dialects import postgresql


class Base(orm.DeclarativeBase):
    pass


class Customer(Base):
    __tablename__ = "customer"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    name: orm.Mapped[str] = orm.mapped_column(sa.String(40), unique=True, comment="As signed")
    profile: orm.Mapped[dict | None] = orm.mapped_column(postgresql.JSONB)
    purchases: orm.Mapped[list["Purchase"]] = orm.relationship()


class Purchase(Base):
    __tablename__ = "purchase"
    id: orm.Mapped[uuid.UUID] = orm.mapped_column(primary_key=True, default=uuid.uuid4)
    customer_id: orm.Mapped[int] = orm.mapped_column(sa.ForeignKey("customer.id"), index=True)
    total: orm.Mapped[decimal.Decimal] = orm.mapped_column(sa.Numeric(8, 2))
    day: orm.Mapped[datetime.date]


class OrmTest(unittest.TestCase):
    def setUp(self):
        self.engine = sa.create_engine("postgresql+psycopg://")
        self.addCleanup(self.engine.dispose)
        Base.metadata.create_all(self.engine)
        self.addCleanup(Base.metadata.drop_all, self.engine)

    def test_reflection_finds_what_was_created(self):
        inspector = sa.inspect(self.engine)
        self.assertEqual(inspector.get_table_names(), ["customer", "purchase"])
        types = [str(column["type"]) for column in inspector.get_columns("purchase")]
        self.assertEqual(types, ["UUID", "INTEGER", "NUMERIC(8, 2)", "DATE"])
        self.assertEqual(inspector.get_columns("customer")[1]["comment"], "As signed")
        self.assertEqual(inspector.get_foreign_keys("purchase")[0]["referred_table"], "customer")
        self.assertEqual(inspector.get_indexes("purchase")[0]["column_names"], ["customer_id"])

    def test_objects_are_stored_and_found(self):
        bought = Purchase(total=decimal.Decimal("9.50"), day=datetime.date(2024, 2, 29))
        with orm.Session(self.engine) as session:
            session.add(Customer(name="Ada", profile={"tier": "gold"}, purchases=[bought]))
            session.commit()
            with self.assertRaises(sa.exc.IntegrityError), session.begin_nested():
                session.add(Customer(name="Ada"))

            is_gold = Customer.profile["tier"].astext == "gold"
            query = sa.select(Purchase.day, Purchase.total).join(Customer).where(is_gold)
            self.assertEqual(session.execute(query).all(), [(bought.day, bought.total)])


if __name__ == "__main__":
    unittest.main()
