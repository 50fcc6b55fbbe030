"""The ways that are taken for speed give what the plain ones do."""

import random

from postgres_server import PostgresCase

AWKWARD = """
    create domain price as numeric(9,3);
    create type pair as (a int, b text);
    create table t (b bool, s int2, i int4, l int8, r real, d float8, n numeric(38,9), up numeric(5,-3), p price,
                    free numeric, day date, at timestamp, tz timestamptz, bytes bytea, c char(4), j jsonb, u uuid,
                    net inet, a int[], row pair);
    select setseed(0.5);
    insert into t select n % 2 = 0, -n, n * 1000, n::int8 << 50, random() * 10 ^ (n % 60 - 30), exp(n % 600 - 300),
        round((random() - 0.5)::numeric * 10::numeric ^ (n % 38 - 9), 9), n * 1000, n / 7.0,
        round((random() - 0.5)::numeric * 10::numeric ^ (n % 70 - 30), n % 45), date '2000-01-01' + (n - 500) * 1500,
        timestamp '2000-01-01' + (n - 500) * interval '999 days 1.000001 s', now() - n * interval '400 days',
        int4send(n), 'é', jsonb_build_object('n', n), md5(n::text)::uuid, '10.0.0.1', array[n, null], (null, null)::pair
        from generate_series(0, 1000) as n;
    insert into t (r, d, free)
        values ('nan', 'nan', 'nan'), ('inf', '-inf', 'inf'), ('-0', '-0', '-inf'), (0, 0, 0.000);
    insert into t (n, day, at, tz) values ('nan', null, null, null), (null, 'infinity', null, null),
        (null, '-infinity', null, null), (null, null, '-infinity', null), (null, null, null, 'infinity'),
        (null, null, '294270-03-04 05:06:07', null)"""
LARGE = """create table t as select n as id, repeat('x', 400) as note from generate_series(1, 60000) as n;
           delete from t where id between 10000 and 25000; update t set note = null where id % 1000 = 0"""
GUARDED = """
    drop table if exists t, parents; create table parents as select generate_series(0, 400) as id;
    alter table parents add primary key (id);
    create table t (id int primary key, parent int references parents, code text not null, n int check (n > 0),
                    {extra}, unique (parent, code), check (code <> 'a' || chr(9) or n < 99));
    insert into t (id, code) values (5, 'old'), (1500, 'old')"""


class Reading(PostgresCase):
    def read_out(self, *options):
        said = self.weir("copy", self.url, "out.jsonl", "--rejects", "bad.jsonl",
                         *(word for option in options for word in ("-i", option))).stderr
        return self.read("out.jsonl"), [bad["reason"].replace("T05", " 05")
                                        for bad in self.read_rows("bad.jsonl")], said

    def test_the_binary_form_says_what_the_text_does(self):
        """A statement that starts with `table` is not copied."""
        self.sql(AWKWARD)
        for infer, bad_rows in (("none", 6), ("all", 0)):
            as_text = self.read_out("query=table t", f"infer={infer}")
            self.assertEqual(len(as_text[1]), bad_rows)
            self.assertEqual(self.read_out("query=select * from t", f"infer={infer}")[0], as_text[0])
            self.assertEqual([why.split('"')[1] for why in self.read_out("query=select * from t", f"infer={infer}")[1]],
                             [why.split('"')[1] for why in as_text[1]])

    def test_a_real_has_the_servers_digits(self):
        self.sql("""select setseed(0.5); create table t as select (random() * 10 ^ (n % 17))::real as r
                    from generate_series(1, 300000) as n union all select 2 ^ n from generate_series(-149, 127) as n;
                    alter table t alter r type real""")
        self.assertTrue(self.read_out("table=t") == self.read_out("query=table t"))

        self.sql("create table back (like t)")
        self.weir("copy", self.url, self.url, "-i", "table=t", "-o", "table=back")
        self.assertEqual(self.sql("select count(*) from (table t except all table back) as lost"), ["0"])

    def sessions(self):
        self.await_disconnection()
        return int(self.sql("select sessions from pg_stat_database where datname = current_database()")[0])

    def test_ranges_of_pages_come_in_the_tables_order(self):
        self.sql(LARGE)
        alone = self.read_out("table=t", "connections=1")
        self.assertEqual(alone[0].count("\n"), 44999)
        before = self.sessions()
        self.assertEqual(self.read_out("table=t", "connections=20"), alone)
        self.assertGreater(self.sessions() - before, 20)
        self.job([{"source": "postgres", "url": self.url, "table": "t", "connections": 3},
                  {"transform": "limit", "rows": 5}, {"destination": "csv", "path": "few.csv"}])
        self.await_disconnection()

    def test_ranges_share_a_snapshot(self):
        self.sql(LARGE + "; alter table t add amount int default 1")
        reader = self.start("copy", self.url, "-", "--to", "csv", "-i", "table=t", "-i", "connections=2", stdout=-1)
        first = reader.stdout.readline() + reader.stdout.readline()
        self.sql("update t set amount = 2 where id > 50000")
        lines = (first + reader.stdout.read()).splitlines()[1:]
        self.assertEqual((reader.wait(), len(lines), {line[-1:] for line in lines}), (0, 44999, {b"1"}))

    def test_one_connection_serves_where_no_more_can_be_had(self):
        self.sql(LARGE + "; create role frugal login connection limit 2; grant usage on schema public to frugal;"
                 "grant select on t to frugal")
        self.weir("copy", self.server.url("frugal"), "out.csv", "-i", "table=t", "-i", "connections=4",
                  says=["over one connection"])
        self.assertEqual(self.read("out.csv").count("\n"), 45000)


class Refusing(PostgresCase):
    def rows(self, chance, faults):
        for n in range(2500):
            row = {"id": n, "parent": n % 400, "code": f"c{n}", "n": 1, "extra": "10.0.0.1"}
            for _ in range(2):
                if chance.random() < 0.01:
                    row |= chance.choice(faults)(n)
            yield ",".join("" if value is None else str(value) for value in row.values()) + "\n"

    def outcome(self, extra, batch_rows):
        self.sql(GUARDED.format(extra=extra))
        self.load("in.csv", "t", "--rejects", "bad.jsonl", "-o", f"batch.max_rows={batch_rows}")
        return self.sql("select * from t order by id"), [bad["line"] for bad in self.read_rows("bad.jsonl")]

    def test_foreseen_rows_are_those_that_are_refused_one_by_one(self):
        """A batch of 100 rows is too small for foresight. A column of `inet` has the rows sent as text."""
        faults = [lambda n: {"n": 0}, lambda n: {"id": max(n - 3, 0)}, lambda n: {"parent": 999},
                  lambda n: {"code": None}, lambda n: {"id": n + 2}, lambda n: {"code": "a\t", "n": 99},
                  lambda n: {"parent": 7, "code": "twin"}, lambda n: {"extra": "none"}]
        for seed, extra in enumerate(["extra text", "extra inet"] * 4):
            with self.subTest(seed=seed):
                chance = random.Random(seed)
                some = chance.sample(faults, 1 + seed)
                self.write("in.csv", "id,parent,code,n,extra\n" + "".join(self.rows(chance, some)))
                self.assertEqual(self.outcome(extra, 900), self.outcome(extra, 100))

    def test_each_kind_of_refusal_is_foreseen(self):
        """Without foresight, the good rows would lie in many subtransactions."""
        for fault in ({"n": 0}, {"id": 5}, {"id": 0}, {"parent": 999}, {"code": "a\t", "n": 99}):
            for extra in ("extra text", "extra inet"):
                with self.subTest(fault=fault, extra=extra):
                    rows = self.rows(random.Random(1), [lambda n: fault])
                    self.write("in.csv", "id,parent,code,n,extra\n" + "".join(rows))
                    self.assertGreater(len(self.outcome(extra, 5000)[1]), 20)
                    self.assertEqual(self.sql("select count(distinct xmin::text) from t where code <> 'old'"), ["1"])
