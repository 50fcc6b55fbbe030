"""DuckDB runs the suite, with its own program as its client."""

import re
import unittest
from pathlib import Path

from database_case import DatabaseCase
from duckdb_client import duckdb
import suite
from suite_records import CHECKED_TABLES


class DuckDbCase(DatabaseCase):
    component = "duckdb"
    max_columns = 4000
    commit_call = "sync *out.duckdb*"
    deferring = []
    delete_actions = []

    def setUp(self):
        super().setUp()
        (self.dir / "link.duckdb").symlink_to("out.duckdb")

    def address(self, respelt=False):
        return {"path": "link.duckdb" if respelt else "out.duckdb"}

    def execute(self, script):
        # Its foreign keys have no actions, and its generated columns are never stored.
        # Nor can a row refer to one of the same statement.
        script = script.replace("null), (1, 'Al'", "null); insert into people values (1, 'Al'")
        script = script.replace(" on delete cascade", "").replace(") stored", ")")
        if script.endswith(CHECKED_TABLES):  # A row can't be deleted in the transaction that deletes its children.
            script = re.sub(r",\s*foreign key \(.*?\) references \w+ \(.*?\)", "", script)
        duckdb(script, self.dir / "out.duckdb")

    def select(self, query):
        return duckdb(query, self.dir / "out.duckdb").split("\n")[:-1]

    def tables(self):
        return self.select("select table_name from duckdb_tables() order by 1")

    def retype(self, table, column, declaration):
        self.execute(f"alter table {table} alter {column} type {declaration}")

    def add_trigger(self, table, event, statement):
        self.skipTest("DuckDB has no triggers")

    def drop_everything(self):
        for name in ("out.duckdb", "out.duckdb.wal"):
            (self.dir / name).unlink(missing_ok=True)

    def is_waiting(self, run):
        return "nanosleep" in Path(f"/proc/{run.pid}/wchan").read_text()

    def let_writers_pass_readers(self):
        self.skipTest("nobody can write a file that is being read")


class DuckDb(DuckDbCase, suite.Suite):
    pass


# What DuckDB itself can't do. plugins/duckdb tests what weir does in these cases.
LEFT_OUT = {
    "no foreign key has an action": [
        "test_it_would_cascade_unless_the_child_goes_too", "test_replace_never_cascades",
        "test_replace_by_never_cascades", "test_sync_never_cascades_nor_leaves_an_orphan",
        "test_replacing_children_never_cascades_nor_leaves_an_orphan", "test_the_keys_come_along"],
    "a foreign key can't wait, and counts rows that the transaction has deleted": [
        "test_a_deferred_key_fails_before_anything_is_committed", "test_parent_and_child_are_replaced_together",
        "test_replace_by_of_a_parent_and_its_child_from_two_sources", "test_sync_of_a_parent_and_its_child",
        "test_tables_that_exist_are_loaded_parents_first",
        "test_recreate_refuses_where_something_depends_on_the_table"],
    "no foreign key can be added to a table": [
        "test_each_list_gets_a_table_with_its_keys", "test_new_tables_get_their_keys_and_defaults",
        "test_tables_that_refer_to_each_other", "test_a_copy_within_one_database",
        "test_a_plan_by_table_commits_them_all_with_their_keys"],
    "no index can leave rows out": [
        "test_a_key_is_unique_only_among_open_rows", "test_a_table_that_had_no_versions_so_far"],
    "a column with a constraint can't change its type": [
        "test_a_date_becomes_a_timestamp_and_is_still_the_key", "test_a_failed_run_changes_no_value",
        "test_the_column_keeps_its_rules"],
}
for reason, names in LEFT_OUT.items():
    for name in names:
        setattr(DuckDb, name, unittest.skip(reason)(getattr(DuckDb, name)))
