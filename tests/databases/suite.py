"""The tests that every database destination runs. A database adds test_NAME.py, with a subclass of Suite."""

from suite_applying import Applying
from suite_changes import History, Options, Recreate, ReplaceBy, Sync
from suite_cursors import Cursors
from suite_forecast import Forecasts
from suite_later_files import LaterFiles
from suite_meanwhile import Meanwhile
from suite_model import AgainstTheModel
from suite_nights import Nights
from suite_records import ChildTables, WholeRecords
from suite_states import States
from suite_tables import Definitions, Modes, Refusals
from suite_transactions import ForeignKeys, Transactions
from suite_whole import IntoDatabase, OutOfDatabase
from suite_widen import Widen


class Suite(Definitions, Modes, Refusals, ForeignKeys, Transactions, Meanwhile, Nights,
            Options, Sync, ReplaceBy, History, Recreate, AgainstTheModel, Widen, LaterFiles, Forecasts,
            States, Cursors, ChildTables, WholeRecords, IntoDatabase, OutOfDatabase, Applying):
    pass
