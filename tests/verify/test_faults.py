"""`weir plugin verify` finds each fault of a faulty plugin, in the right check and for the right reason."""

import os
import unittest
from pathlib import Path

from weir_case import WeirCase

FAULTY = Path(os.environ["FAULTY"])

# The fault: the component, the check that must fail, and words of its reason.
FINDINGS = {
    "null_entry": ("negate", "exports", "failed to describe itself"),
    "newer": ("negate", "sizes", "newer SDK"),
    "short_option": ("negate", "sizes", "too small a size"),
    "long_table": ("negate", "sizes", "weir_transform"),
    "twins": ("negate", "description", "same kind and name"),
    "no_help": ("negate", "description", "no help"),
    "bad_default": ("negate", "description", "a default is wrong"),
    "stateless_source": ("lines", "description", "WEIR_STATELESS"),
    "misspelt_example": ("negate", "example", 'did you mean "column"'),
    "creates_a_file": ("lines", "example", "must have no effects"),
    "fails_silently": ("negate", "output", "without reporting why"),
    "release_leaves_no_mark": ("negate", "output", "not marked as released"),
    "falling_offsets": ("lines", "output", "offsets that fall"),
    "not_utf8": ("lines", "output", "not UTF-8"),
    "unknown_format": ("negate", "output", "none of weir's types"),
    "short_column": ("negate", "output", "too short"),
    "wrong_null_count": ("negate", "output", "null_count"),
    "falling_parents": ("negate", "output", "parents"),
    "reuses_buffer": ("negate", "output", "changed after it was handed over"),
    "stops_unasked": ("negate", "output", "WEIR_ENOUGH"),
    "leaves_file_open": ("digits", "releases", "never closed"),
    "leaks_input": ("negate", "releases", "never released"),
    "leaks_output": ("negate", "releases", "never released"),
    "releases_input_twice": ("negate", "releases", "released twice"),
    "changes_input": ("negate", "releases", "wrote to a chunk"),
    "ignores_chunk_offset": ("negate", "sliced", "offsets"),
    "ignores_column_offset": ("digits", "sliced", "offsets"),
    "ignores_nulls": ("ledger", "nulls", "beneath a null"),
    "small_buffer": ("negate", "large", "crashed"),
    "understates_needs": ("negate", "needs", "what it doesn't ask for"),
    "counts_rows": ("negate", "stateless", "says that it is stateless"),
    "needs_read_at": ("lines", "pipe", "in `open`"),
    "needs_bytes": ("lines", "damage", "had no bytes"),
    "trusts_input": ("lines", "damage", "not UTF-8"),
    "ignores_read_error": ("lines", "io_errors", "lose rows unseen"),
    "ignores_write_error": ("digits", "io_errors", "lose rows unseen"),
    "ignores_stop": ("lines", "stopping", "went on"),
    "fails_when_stopped": ("negate", "stopping", "failed when it was told to stop"),
    "publishes_early": ("ledger", "abort", 'left "ledger.txt"'),
    "leaves_draft": ("ledger", "abort", 'left "ledger.draft"'),
    "exact_host_size": ("negate", "newer_host", "an unknown host"),
}


class Faults(WeirCase):
    def verify(self, fault, *flags, status=1, says=(), **variables):
        env = {"FAULT": fault, "TMPDIR": str(self.dir), **variables}
        listing = self.weir("plugin", "verify", FAULTY, *flags, env=env, status=status, says=says).stdout
        self.assertEqual(self.names(), [])
        return listing

    def test_without_a_fault_it_passes(self):
        self.assertIn("0 failed, 1 skipped, 0 warnings", self.verify("", "--allow-effects", status=0))

    def test_each_fault(self):
        for fault, (component, check, words) in FINDINGS.items():
            with self.subTest(fault):
                listing = self.verify(fault, "--allow-effects", "--only", component, says=[f": {check}"])
                self.assertRegex(listing, rf"  failed   {check}: (.*\n {{13}})*.*{words}")

    @unittest.skipIf(os.environ.get("SANITIZE"), "a sanitizer keeps crashes for itself")
    def test_a_crash_is_a_finding(self):
        for fault, function, words in [("segv", "entry", "exports: .*Segmentation fault"),
                                       ("overflow", "process", "in `process`, it crashed"),
                                       ("abort", "destroy", "its last words"), ("exit", "process", "exited")]:
            with self.subTest(fault):
                self.assertRegex(self.verify(fault, "--only", "negate", CRASH_IN=function), words)

    def test_a_hang_is_a_finding(self):
        self.assertIn("hung", self.verify("hang", "--only", "negate", "--timeout", 2, CRASH_IN="entry"))
        self.assertIn("hung", self.verify("waits_for_more", "--only", "lines", "--timeout", 3))

    def test_what_was_not_checked_is_said(self):
        for fault, component, words in [("no_example", "negate", "skipped  example: it has none"),
                                        ("wants_the_impossible", "negate", "no rows came of any input"),
                                        ("hides_effects", "ledger", "warning  effects"),
                                        ("", "ledger", "only with --allow-effects")]:
            with self.subTest(fault):
                self.assertIn(words, self.verify(fault, "--only", component, status=0))

    def test_an_example_that_leads_outside_is_not_run(self):
        example = f'{{"path": "{self.dir}/ledger.txt", "column": "n"}}'
        listing = self.verify("example_leads_outside", "--allow-effects", "--only", "ledger", status=0, EXAMPLE=example)
        self.assertIn("may lead outside the scratch folder", listing)

    def test_wrong_arguments(self):
        self.verify("", "--only", "negat", status=2, says=['did you mean "negate"'])
        self.verify("", "-o", "colum=x", status=2, says=['did you mean "column"'])
        self.weir("plugin", "verify", "missing.so", status=1, says=["no such file"])
        self.write("text.so", "no library")
        self.weir("plugin", "verify", "text.so", status=1, says=["exports"])
