"""Runs lent_test.cpp against a server."""

import os
import subprocess

from postgres_server import PostgresCase


class Lent(PostgresCase):
    def test_an_embedding_program(self):
        done = subprocess.run([os.environ["LENT_TEST"]], env=os.environ | {"DATABASE_URL": self.url},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stdout)
