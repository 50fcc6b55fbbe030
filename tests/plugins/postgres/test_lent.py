"""Runs lent_test.cpp and following_test.cpp against a server."""

import os
import subprocess

from postgres_server import PostgresCase, PostgresServer


class Lent(PostgresCase):
    @staticmethod
    def make_server():
        return PostgresServer(settings="-c wal_level=logical")

    def test_an_embedding_program(self):
        done = subprocess.run([os.environ["LENT_TEST"]], env=os.environ | {"DATABASE_URL": self.url},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stdout)
