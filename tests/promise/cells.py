"""What a cell is, and when two are equal: the slow and obvious statement of docs/types.md.

A cell is None, a bool, int, float, Decimal, str, bytes, UUID, list or dict, or one of the classes here.
"""

import base64
import contextlib
import datetime
import functools
import json
import math
import re
import struct
from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

SECOND = 10**9
DAY = 86400 * SECOND
EPOCH = datetime.date(1970, 1, 1)


class Spelling(str):
    """A cell of CSV or XML. It has no type, and stands for whatever it spells."""


class Numeral(str):
    """A JSON number, as it is written."""


class Padded(str):
    """The text of a char(n), whose last spaces mean nothing."""


class Real(float):
    """A float of 32 bits, by its shortest spelling."""


@dataclass(frozen=True)
class Moment:
    """A date or a timestamp: nanoseconds from 1970, in UTC if it has a zone."""
    nanos: int
    has_zone: bool = False


@dataclass(frozen=True)
class Clock:
    """A time of day."""
    nanos: int


@dataclass
class Json:
    """A value of a store's own JSON type."""
    value: object


def parse_json(text):
    return json.loads(text, parse_int=Numeral, parse_float=Numeral, parse_constant=Numeral)


def parse_clock(text):
    found = re.fullmatch(r"(\d\d?):?(\d\d)(?::?(\d\d)(?:\.(\d{1,9})0*)?)?", text, re.ASCII)
    if not found:
        raise ValueError(text)
    hours, minutes, seconds, fraction = found.groups("0")
    return Clock(((int(hours) * 60 + int(minutes)) * 60 + int(seconds)) * SECOND + int(fraction.ljust(9, "0")))


def parse_moment(text):
    found = re.fullmatch(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]([\d:.]+) ?(Z|UTC|([-+])(\d\d):?(\d\d)?)?)?", text,
                         re.ASCII)
    if not found:
        raise ValueError(text)
    year, month, day, clock, zone, sign, hours, minutes = found.groups()
    nanos = (datetime.date(int(year), int(month), int(day)) - EPOCH).days * DAY + parse_clock(clock or "0:00").nanos
    if sign:
        nanos -= int(sign + "1") * (int(hours) * 60 + int(minutes or 0)) * 60 * SECOND
    return Moment(nanos, bool(zone))


def parse_number(text):
    """007 and +44 are codes, and no numbers."""
    if not re.fullmatch(r"(?i)-?((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|[-+]?inf(inity)?", text, re.ASCII):
        raise ValueError(text)
    return Decimal(text)


def parse_day_first(text):
    day, month, year = re.split("[./]", text)
    return parse_moment(f"{year}-{month}-{day}")


def parse_bool(text):
    return ["false", "true", "f", "t"].index(text.lower()) % 2 == 1


def parse_base64(text):
    return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)


def parse_binary(text):
    return bytes.fromhex(text[2:]) if text.startswith("\\x") else parse_base64(text)


def parse_array(text):
    """The simplest of PostgreSQL's literals."""
    if not re.fullmatch(r"{\w*}", text):
        raise ValueError(text)
    return text[1:-1].split()


PARSERS = [parse_number, parse_bool, parse_moment, parse_day_first, parse_clock, parse_binary, parse_array, UUID]


@functools.cache
def readings(text):
    """Every value, other than itself, that the text spells."""
    found = []
    for parse in PARSERS:
        with contextlib.suppress(ValueError):
            found.append(parse(text.strip()))
    with contextlib.suppress(ValueError):
        found.append(Json(parse_json(text)))
    return found


def is_text(cell):
    return isinstance(cell, str) and not isinstance(cell, Numeral)


def amounts(cell):
    """The numbers that a cell stands for. A float stands for its exact value, its shortest text and its 17 digits."""
    if isinstance(cell, float) and math.isnan(cell):
        return {"NaN"}
    if isinstance(cell, Real):
        return amounts(float(cell)) | amounts(struct.unpack("f", struct.pack("f", cell))[0])
    if isinstance(cell, float):
        return {Decimal(cell), Decimal(repr(cell)), Decimal(f"{cell:.17g}")}
    if isinstance(cell, int | Decimal | Numeral):
        return {"NaN"} if Decimal(cell).is_nan() else {Decimal(cell)}
    return set()


def is_equal(sent, got):
    """Whether `got` says what `sent` said, be it in another type."""
    if isinstance(sent, Json) and isinstance(got, Json):
        return is_equal(sent.value, got.value)
    if isinstance(sent, Json):
        return is_equal(sent.value, got) or is_text(got) and spells_json(got, sent.value)
    if isinstance(got, Json):
        is_quoted = got.value is not None and is_equal(sent, got.value)
        return is_quoted or is_text(sent) and spells_json(sent, got.value)
    if sent is None or got is None:
        return sent is got
    if is_text(sent) and is_text(got):
        return is_same_text(sent, got)
    if is_text(sent):
        return any(is_equal(value, got) for value in readings(sent))
    if is_text(got):
        return any(is_equal(sent, value) for value in readings(got))
    if isinstance(sent, list) and isinstance(got, list):
        return len(sent) == len(got) and all(map(is_equal, sent, got))
    if isinstance(sent, dict) and isinstance(got, dict):
        return all(is_equal(sent.get(key), got.get(key)) for key in sent | got)  # A missing key is null.
    if isinstance(sent, Moment) and isinstance(got, Moment):
        return sent.nanos == got.nanos
    if isinstance(got, Clock) and amounts(sent) - {"NaN"}:
        return any(got in readings(f"{amount:f}") for amount in amounts(sent))  # 1230 is ISO 8601 for 12:30.
    return bool(amounts(sent) & amounts(got)) or sent == got


def spells_json(text, value):
    return any(isinstance(reading, Json) and is_equal(reading.value, value) for reading in readings(text))


def is_same_text(sent, got):
    if sent == got:
        return True
    if isinstance(got, Padded):
        return sent.rstrip(" ") == got.rstrip(" ") or is_same_text(sent, got.rstrip(" "))
    may_be_respelt = isinstance(sent, Spelling)
    return may_be_respelt and any(is_equal(value, got) for value in readings(sent) if is_inferred(value))


def is_inferred(value):
    return isinstance(value, bool | Decimal | Moment)


def shortened(cell):
    """Programs in C write a double with 17 digits, so a reader may take those for that double's shortest text."""
    if not isinstance(cell, Spelling | Numeral) or not re.fullmatch(r"-?\d+\.\d+", cell):
        return cell
    value = float(cell)
    is_padded = cell == f"{value:.17g}" and Decimal(cell) != Decimal(repr(value))
    return type(cell)(repr(value)) if is_padded else cell


def is_blank(cell):
    return isinstance(cell, Spelling) and not cell.strip()


def may_be_typed(cells):
    """Whether a column of these could be inferred as other than text."""
    values = [cell for cell in cells if cell is not None and not is_blank(cell)]
    return bool(values) and all(is_text(cell) and any(map(is_inferred, readings(cell))) for cell in values)


def identity(cell):
    """Two cells are different if these are. Spaces round a value, the case of `true` and a time's layout are not."""
    if isinstance(cell, Json):
        return identity(cell.value)
    if isinstance(cell, list):
        return tuple(map(identity, cell))
    if isinstance(cell, dict):
        return frozenset((key, identity(value)) for key, value in cell.items() if value is not None)
    if isinstance(cell, Spelling):
        value = next(filter(is_inferred, readings(cell)), None)
        if isinstance(value, Decimal):
            return "number", value, value.as_tuple().exponent
        if value is not None:
            return identity(value)
    if isinstance(cell, bool):
        return "bool", cell
    if amounts(cell):
        return "number", min(amounts(cell), key=lambda amount: len(str(amount)))
    return cell
