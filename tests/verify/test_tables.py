"""`weir plugin verify` on types, on the optional tables, with --sample and with --strict."""

import os

from weir_case import WEIR, WeirCase

FAULTY = os.environ["FAULTY_TABLES"]
EXAMPLES = WEIR.parents[1] / "sdk/examples"

# The fault: the component, the check that must fail, and words of its reason.
FINDINGS = {
    "fails_on_structs": ("flat", "types", "accepts a column of struct"),
    "counts_in_reduce": ("count", "gather", "another instance"),
    "overstates_bounds": ("large", "bounds", "outside its bounds"),
    "excludes_the_limit": ("narrowed", "bounds", "its row 1"),
    "twin_tables": ("counter", "tables", "two tables"),
    "lists_the_unreadable": ("counter", "tables", "can't read it"),
    "repeats_a_row": ("counter", "resuming", "loaded twice"),
    "skips_a_row": ("counter", "resuming", "leaves out"),
    "takes_any_state": ("counter", "resuming", "didn't fail"),
    "folds_keys": ("book", "states", "doesn't come back"),
    "ignores_revision": ("book", "states", "another revision"),
    "stores_at_once": ("book", "kills", "the state is that of commit 1"),
    "rows_before_state": ("book", "kills", "40 new rows, where its state says 20"),
}


class Tables(WeirCase):
    def verify(self, fault, *flags, **expected):
        return self.weir("plugin", "verify", FAULTY, "--allow-effects", *flags, env={"FAULT": fault}, **expected).stdout

    def test_without_a_fault_each_check_runs_and_passes(self):
        listing = self.verify("")
        for check in {check for _, check, _ in FINDINGS.values()}:
            self.assertRegex(listing, rf"passed .*\b{check}\b")
            self.assertNotRegex(listing, rf"skipped [^:]*\b{check}\b")

    def test_each_fault(self):
        for fault, (component, check, words) in FINDINGS.items():
            with self.subTest(fault):
                self.assertRegex(self.verify(fault, "--only", component, status=1), rf"failed   {check}: .*{words}")

    def test_strict(self):
        self.verify("", "--only", "flat", "--strict")
        self.assertIn("rejects every row", self.verify("rejects_structs", "--only", "flat"))
        self.verify("rejects_structs", "--only", "flat", "--strict", status=1, says=["flat: types (warning)"])
        said = self.weir("plugin", "verify", EXAMPLES / "outbox.so", "--strict", status=1).stderr
        self.assertRegex(said, r"outbox: \w+ and \d+ more \(skipped\)")

    def test_the_librarys_own_source_reads_the_sample(self):
        self.write("a.stanzas", "n: 1\n\nn: 2\n\nn: 3\n")
        listing = self.weir("plugin", "verify", EXAMPLES / "stanzas.so", "--sample", "a.stanzas", "--strict").stdout
        self.assertEqual(listing.count("output: 3 rows from the sample"), 2)

    def test_a_sample_that_nothing_reads_is_not_passed_over(self):
        self.write("a.unknown", "?")
        self.assertIn("could read the sample", self.verify("", "--only", "flat", "--sample", "a.unknown"))
