"""MariaDB through its own client. See database_stores.py for what a database does."""

import math
import struct
from decimal import Decimal

from cells import Json, Moment, Padded, Real, parse_clock, parse_json, parse_moment
from database_stores import OnAServer, literal
from text_stores import by_id


def constant(cell):
    """MySQL has no infinity and no NaN, reads no offset, and takes 1e400 for no JSON."""
    if cell is None or isinstance(cell, float) and not math.isfinite(cell):
        return "null"
    if isinstance(cell, bytes):
        return f"x'{cell.hex()}'"
    if isinstance(cell, int):
        return str(int(cell))
    text = literal(cell).removesuffix("+00") if isinstance(cell, Moment) else literal(cell)
    sql = f"_utf8mb4 x'{text.encode().hex()}'"
    return f"if(json_valid({sql}), {sql}, null)" if isinstance(cell, Json) else sql


def parse_real(text):
    """From the float's exact value, its shortest spelling."""
    bits = struct.pack("f", float(text))
    spellings = (float(f"{float(text):.{digits}g}") for digits in range(1, 10))
    return Real(next(value for value in spellings if abs(value) < 3.4028236e38 and struct.pack("f", value) == bits))


def parse_time(text):
    return text if text.startswith("-") or len(text.split(":")[0]) > 2 else parse_clock(text)


class MySql(OnAServer):
    name = "mysql"
    TEXTS = ["text", "varchar(3)", "varchar(9) character set latin1", "enum('a', '1', 'NA')"]
    EXISTING = TEXTS + ["char(3)", "tinyint", "int unsigned", "bigint", "bigint unsigned", "bit(9)", "year", "float",
                        "double", "decimal(10,2)", "decimal(38,0)", "decimal(50,25)", "blob", "binary(2)", "date",
                        "datetime", "datetime(6)", "timestamp(6) null", "time", "time(6)", "json"]
    TYPES = {
        "bool": "boolean", "int": "bigint", "uint": "bigint unsigned", "float": "double", "real": "float",
        "decimal(18,2)": "decimal(18,2)", "decimal(38,0)": "decimal(38,0)", "decimal(38,20)": "decimal(38,20)",
        "binary": "longblob", "date": "date", "timestamp": "datetime(6)", "time": "time(6)", "json": "json",
    }
    # From the text of a value, by the name that the catalog has for its type. Any other is text.
    PARSERS = {
        "tinyint": int, "int": int, "bigint": int, "bit": int, "year": int, "float": parse_real, "double": float,
        "decimal": Decimal, "char": Padded, "date": parse_moment, "datetime": parse_moment, "timestamp": parse_moment,
        "time": parse_time, "json": lambda text: Json(parse_json(text)),
    }
    AS_TEXT = {"bit": "{} + 0", "float": "cast({} as double)"}

    def create(self, tables, names):
        self.server.sql("".join(f"create table {table} (id text, {', '.join(f'{name} {declared}' for name in names)})"
                                " character set utf8mb4;" for table, declared in tables.items()))

    def write(self, table, columns, rows):
        """What the server makes of a value is read back, so it may cut or refuse any."""
        declarations = ", ".join(f"{name} {self.TYPES.get(column.type, 'longtext')}"
                                 for name, column in columns.items())
        records = ", ".join(f"('{id}', {', '.join(constant(row.get(name)) for name in columns)})"
                            for id, row in rows.items())
        self.server.sql(f"create table {table} (id text, {declarations}) character set utf8mb4;"
                        f"insert ignore into {table} values {records}")

    def read_all(self, tables):
        return {table: self.read(table) for table in tables}

    def read(self, table):
        """MariaDB's json is a longtext with a check."""
        columns, definition = "\n".join(self.server.sql(
            f"select column_name, data_type from information_schema.columns where table_schema = 'shop'"
            f" and table_name = '{table}' order by ordinal_position; show create table {table}")).split(f"\n{table}|")
        types = dict(line.split("|") for line in columns.split("\n"))
        types |= {name: "json" for name in types if f'json_valid("{name}")' in definition}
        values = ", ".join(self.in_hex(name, type) for name, type in types.items())
        records = [line.split("|") for line in self.server.sql(f"select {values} from {table}")]
        return by_id([{name: self.cell(bytes.fromhex(field[1:]), type)
                       for (name, type), field in zip(types.items(), record) if field} for record in records])

    def in_hex(self, name, type):
        value = self.AS_TEXT.get(type, "{}").format(name)
        return f"concat('x', hex({value if self.is_binary(type) else f'convert({value} using utf8mb4)'}))"

    @staticmethod
    def is_binary(type):
        return type.endswith(("blob", "binary"))

    def cell(self, data, type):
        return data if self.is_binary(type) else self.PARSERS.get(type, str)(data.decode())
