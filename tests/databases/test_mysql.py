"""MariaDB runs the suite, with its own client."""

import unittest

from mysql_server import OURS, MySqlCase
import suite


class MySql(suite.Suite, MySqlCase):
    component = "mysql"
    max_columns = 1017
    instant = "timestamp(6)"
    deferring = []
    delete_actions = ["CASCADE", "SET NULL"]

    drop_everything = MySqlCase.drop_everything
    tables = MySqlCase.tables

    def address(self, respelt=False):
        return {"url": self.url.replace("mysql:", "mariadb:") if respelt else self.url}

    def execute(self, script):
        self.sql(script)

    def select(self, query):
        return self.sql(query)

    def retype(self, table, column, declaration):
        self.sql(f"alter table {table} modify {column} {declaration}")

    def add_trigger(self, table, event, statement):
        self.sql(f"create trigger f {event} on {table} for each row {statement}")

    def is_waiting(self, run):
        return self.sql(f"select count(*) {OURS} and state = 'User lock'") != ["0"]

    def test_keys_are_looked_up_in_a_table_that_was_just_filled(self):
        """For some seconds its statistics still say that it is empty."""
        def load(value):
            self.write("in.csv", "id,v\n" + "".join(f"{n},{value}\n" for n in range(5000)))
            self.job([{"source": "csv", "path": "in.csv"}, self.into("t", mode="history", key=["id"])])

        def rows_scanned():
            return int(self.sql("show global status like 'Handler_read_rnd_next'")[0].split("|")[1])

        load(1)
        before = rows_scanned()
        load(2)
        self.assertLess(rows_scanned() - before, 100_000)
        self.assertEqual(self.sql("select count(*) from t"), ["10000"])

    @unittest.skip("no constraint can be deferred")
    def test_a_deferred_key_fails_before_anything_is_committed(self):
        pass

    @unittest.skip("no trigger can write its own table")
    def test_replace_fails_where_a_trigger_puts_rows_back(self):
        pass

    @unittest.skip("no index can leave rows out")
    def test_a_key_is_unique_only_among_open_rows(self):
        pass
