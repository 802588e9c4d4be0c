"""Takes Scheme values apart, and writes them. Any word may be given, valid or not."""

from __future__ import annotations

import math
import struct
from typing import Callable, Iterable

import gdb

from .memory import Memory

DEEPEST = 20
MOST_DECIMAL_LIMBS = 128
CONSTANTS = {
    "FALSE_VALUE": "#f",
    "TRUE_VALUE": "#t",
    "NIL": "()",
    "UNSPECIFIED": "#<unspecified>",
    "EOF_VALUE": "#<eof>",
    "ABSENT": "#<no value>",
    "FAILED": "#<failed>",
}
CHARACTER_NAMES = {0: "null", 9: "tab", 10: "newline", 13: "return", 32: "space", 127: "delete"}
ESCAPES = {"\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}


def is_printable(code: int) -> bool:
    """Whether a character can be shown as it is: it is no control code, and gdb can encode it."""
    try:
        return chr(code).isprintable() and bool(chr(code).encode(gdb.host_charset()))
    except (ValueError, OverflowError, LookupError):
        return False


def escaped(code: int, quote: str) -> str:
    if code < 128 and chr(code) in ESCAPES:
        return ESCAPES[chr(code)]
    if not is_printable(code):
        return f"\\x{code:x};"
    return "\\" + quote if chr(code) == quote else chr(code)


def flonum_text(bits: int) -> str:
    number: float = struct.unpack("<d", bits.to_bytes(8, "little"))[0]
    if math.isfinite(number):
        return repr(number).replace("e+", "e")
    return "+nan.0" if math.isnan(number) else "+inf.0" if number > 0 else "-inf.0"


class Heap:
    """The accessors of runtime/value/."""

    def __init__(self, memory: Memory) -> None:
        if not memory.has_scheme:
            raise gdb.GdbError("The process has libfoster-threads, but no libfoster.")
        self.memory = memory
        self.fixnum_one = memory["NUMBER_TAG_MASK"] + 1

    def untag(self, word: int, tag: str) -> int | None:
        return (
            word - self.memory[tag] if word & self.memory["TAG_MASK"] == self.memory[tag] else None
        )

    def object_of(self, word: int) -> int:
        return word - self.memory["TAG_OBJECT"]

    def kind_of(self, word: int) -> int | None:
        address = self.untag(word, "TAG_OBJECT")
        if address is None:
            return None
        header = self.memory.word(address)
        if header & 1:
            return self.memory["KIND_RECORD"]
        kind = (header & 0xFF) >> 1
        return kind if 0 < kind < self.memory["KIND_COUNT"] else None

    def is_kind(self, word: int, kind: str) -> bool:
        return self.kind_of(word) == self.memory[kind]

    def fixnum_of(self, word: int) -> int:
        bits = 8 * self.memory.word_size
        return (word - (word >> bits - 1 << bits)) // self.fixnum_one

    def items(self, vector: int) -> Iterable[int]:
        address = self.object_of(vector)
        for index in range(self.memory.field(address, "vector.length")):
            yield self.memory.element(address, "vector.items", index)

    def text_of(self, word: int, quote: str = "", most: int = 1000) -> str | None:
        """The characters of a string or a symbol."""
        if self.is_kind(word, "KIND_SYMBOL"):
            word = self.memory.field(self.object_of(word), "symbol.name")
        if not self.is_kind(word, "KIND_STRING"):
            return None
        address = self.object_of(word)
        length = self.memory.field(address, "string.length")
        codes = (
            self.memory.element(address, "string.characters", i) for i in range(min(length, most))
        )
        return "".join(escaped(code, quote) for code in codes) + ("..." if length > most else "")

    def label_of(self, word: int) -> str | None:
        """The name of an object whose kind is labelled, such as a procedure or a mutex."""
        return self.text_of(self.memory.word(self.object_of(word), 1))


class Writer:
    """Writes one value, and at most `budget` of its parts, so that circular data ends too."""

    def __init__(self, heap: Heap, budget: int) -> None:
        self.heap = heap
        self.memory = heap.memory
        self.budget = budget
        self.depth = 0

    def write(self, word: int) -> str:
        self.budget -= 1
        self.depth += 1
        try:
            text = "..." if self.depth > DEEPEST else self.immediate(word) or self.pointer(word)
            return text or f"#<invalid {word:#x}>"
        except gdb.MemoryError:
            return f"#<invalid {word:#x}>"
        finally:
            self.depth -= 1

    def immediate(self, word: int) -> str | None:
        memory = self.memory
        number_tag = word & memory["NUMBER_TAG_MASK"]
        if number_tag == memory["TAG_FIXNUM"]:
            return str(self.heap.fixnum_of(word))
        if number_tag == memory["TAG_FLONUM"] and memory["HAS_IMMEDIATE_FLONUMS"]:
            return flonum_text(((word >> 4 | word << 60) - memory["FLONUM_BIAS"]) % (1 << 64))
        if word & 0xFF == memory["TAG_CHARACTER"]:
            code = word >> 8
            plain = chr(code) if is_printable(code) else f"x{code:x}"
            return "#\\" + CHARACTER_NAMES.get(code, plain)
        return next((text for name, text in CONSTANTS.items() if word == memory[name]), None)

    def pointer(self, word: int) -> str | None:
        if self.heap.untag(word, "TAG_PAIR") is not None:
            return self.pairs(word)
        closure = self.heap.untag(word, "TAG_CLOSURE")
        if closure is not None:
            code = self.memory.field(closure, "closure.code") + self.memory["TAG_OBJECT"]
            sound = self.heap.is_kind(code, "KIND_CODE")
            return self.opaque("procedure", self.heap.label_of(code)) if sound else None
        kind = self.heap.kind_of(word)
        if kind is None:
            return None
        for name, write in WRITERS.items():
            if kind == self.memory[name]:
                return write(self, self.heap.object_of(word))
        descriptor = self.memory["kind_descriptors"] + kind * self.memory["sizeof kind_descriptor"]
        labelled = self.memory.field(descriptor, "kind_descriptor.labelled")
        name = self.memory.c_string(self.memory.field(descriptor, "kind_descriptor.name"))
        return self.opaque(name, self.heap.label_of(word) if labelled else None)

    @staticmethod
    def opaque(kind: str, label: str | None) -> str:
        return f"#<{kind} {label}>" if label else f"#<{kind}>"

    def each(self, words: Iterable[int]) -> list[str]:
        parts: list[str] = []
        for word in words:
            if self.budget <= 0:
                return parts + ["..."]
            parts.append(self.write(word))
        return parts

    def pairs(self, rest: int) -> str:
        parts = []
        while (pair := self.heap.untag(rest, "TAG_PAIR")) is not None and self.budget > 0:
            parts.append(self.write(self.memory.field(pair, "pair.car")))
            rest = self.memory.field(pair, "pair.cdr")
        if rest != self.memory["NIL"]:
            parts += ["..."] if pair is not None else [".", self.write(rest)]
        return f"({' '.join(parts)})"

    def tagged(self, address: int) -> int:
        return address + self.memory["TAG_OBJECT"]

    def part(self, address: int, name: str) -> str:
        return self.write(self.memory.field(address, name))

    def vector(self, address: int) -> str:
        return f"#({' '.join(self.each(self.heap.items(self.tagged(address))))})"

    def bytevector(self, address: int) -> str:
        length = self.memory.field(address, "bytevector.length")
        one = self.heap.fixnum_one
        numbers = (self.memory.element(address, "bytevector.bytes", i) * one for i in range(length))
        return f"#u8({' '.join(self.each(numbers))})"

    def string(self, address: int) -> str:
        text = self.heap.text_of(self.tagged(address), '"', max(self.budget, DEEPEST))
        return f'"{text}"'

    def symbol(self, address: int) -> str:
        name = self.heap.text_of(self.tagged(address), "|") or ""
        return name if name and not any(c in name for c in " ()\"';\\") else f"|{name}|"

    def flonum(self, address: int) -> str:
        return flonum_text(self.memory.field(address, "boxed_flonum.number"))

    def bignum(self, address: int) -> str:
        count = self.memory.field(address, "bignum.count")
        bits = 8 * self.memory.facts["bignum.limbs"].size
        if count > MOST_DECIMAL_LIMBS:
            return f"#<integer of about {count * bits} bits>"
        size = sum(
            self.memory.element(address, "bignum.limbs", i) << i * bits for i in range(count)
        )
        return str(-size if self.memory.field(address, "bignum.negative") else size)

    def ratio(self, address: int) -> str:
        return f"{self.part(address, 'ratio.numerator')}/{self.part(address, 'ratio.denominator')}"

    def complex(self, address: int) -> str:
        imaginary = self.part(address, "complex_number.imaginary")
        sign = "" if imaginary[0] in "+-" else "+"
        return f"{self.part(address, 'complex_number.real')}{sign}{imaginary}i"

    def record(self, address: int) -> str | None:
        kind = self.memory.field(address, "record.type")
        if not self.heap.is_kind(kind, "KIND_RECORD_TYPE"):
            return None
        parts = [(self.heap.label_of(kind) or "record").strip("<>")]
        names = self.memory.field(self.heap.object_of(kind), "record_type.fields")
        for index, name in enumerate(self.heap.items(names)):
            if self.budget <= 0:
                parts.append("...")
                break
            field = self.write(self.memory.element(address, "record.fields", index))
            parts.append(f"{self.heap.text_of(name)}: {field}")
        return f"#<{' '.join(parts)}>"


WRITERS: dict[str, Callable[[Writer, int], str | None]] = {
    "KIND_VECTOR": Writer.vector,
    "KIND_BYTEVECTOR": Writer.bytevector,
    "KIND_STRING": Writer.string,
    "KIND_SYMBOL": Writer.symbol,
    "KIND_FLONUM": Writer.flonum,
    "KIND_BIGNUM": Writer.bignum,
    "KIND_RATIO": Writer.ratio,
    "KIND_COMPLEX": Writer.complex,
    "KIND_RECORD": Writer.record,
}


def written(heap: Heap, word: int) -> str:
    """The value's text, cut to the length that `set print elements` allows."""
    limit = gdb.parameter("print elements")
    return Writer(heap, limit if isinstance(limit, int) and limit > 0 else 100_000).write(word)
