"""Reads the process through the tables in which Foster's libraries describe their own layouts.

A table is found by its first name, in a data section, so it needs no symbol and no debug
information. threads/inspect/gdb-layout.c and lisp/layout.c define them.
"""

from __future__ import annotations

import re
from typing import Iterator, Literal, NamedTuple

import gdb

THREADS_TABLE = b"libfoster-threads layout 2"
SCHEME_TABLE = b"libfoster layout 2"
NAME_SIZE = 48
DATA_SECTION = re.compile(r"^\s*(0x\w+) - (0x\w+) is \.data(?: in (.*))?$", re.MULTILINE)


class Fact(NamedTuple):
    """A constant; or a field's offset, with its size."""

    value: int
    size: int


class Section(NamedTuple):
    low: int
    high: int
    library: str  # empty for the program itself


def data_sections() -> list[Section]:
    """The data sections of every loaded module, with Foster's libraries first."""
    listing = gdb.execute("info files", to_string=True) or ""
    found = [
        Section(int(low, 16), int(high, 16), library)
        for low, high, library in DATA_SECTION.findall(listing)
    ]
    return sorted(found, key=lambda section: "libfoster" not in section.library)


class Memory:
    """A view of the selected process, which is out of date once the process resumes."""

    def __init__(self) -> None:
        self.inferior = gdb.selected_inferior()
        if not self.inferior.threads():
            raise gdb.GdbError("There is no process or core file.")
        self.word_size: int = gdb.lookup_type("void").pointer().sizeof
        little = "little" in (gdb.execute("show endian", to_string=True) or "")
        self.byte_order: Literal["little", "big"] = "little" if little else "big"
        self.facts: dict[str, Fact] = {}
        self.libraries: set[str] = set()  # Foster's own, unless it is linked statically
        sections = data_sections()
        if not self.load_table(THREADS_TABLE, sections):
            raise gdb.GdbError("The process has no Foster of a release that this extension knows.")
        self.has_scheme = self.load_table(SCHEME_TABLE, sections)

    def load_table(self, title: bytes, sections: list[Section]) -> bool:
        for low, high, library in sections:
            try:
                start = self.inferior.search_memory(low, high - low, title.ljust(NAME_SIZE, b"\0"))
            except gdb.error:
                continue
            if start is not None:
                self.read_facts(self.read(start, min(high - start, 1 << 16)))
                self.libraries |= {library} - {""}
                return True
        return False

    def read_facts(self, table: bytes) -> None:
        word = self.word_size
        for at in range(0, len(table), NAME_SIZE + 2 * word):
            name = table[at : at + NAME_SIZE].rstrip(b"\0").decode()
            if not name:
                return
            value, size = (
                int.from_bytes(table[start : start + word], self.byte_order)
                for start in (at + NAME_SIZE, at + NAME_SIZE + word)
            )
            self.facts[name] = Fact(value, size)

    def __getitem__(self, name: str) -> int:
        return self.facts[name].value

    def signed(self, name: str) -> int:
        """A constant that may be negative."""
        sign = 1 << (8 * self.word_size - 1)
        return (self[name] ^ sign) - sign

    def read(self, address: int, size: int) -> bytes:
        """Like every reader here, raises gdb.MemoryError if the memory cannot be read."""
        if not 0 <= address <= (1 << 8 * self.word_size) - size:
            raise gdb.MemoryError(f"Cannot access memory at address {address:#x}")
        return bytes(self.inferior.read_memory(address, size)) if size > 0 else b""

    def number(self, address: int, size: int) -> int:
        return int.from_bytes(self.read(address, size), self.byte_order)

    def word(self, address: int, index: int = 0) -> int:
        return self.number(address + index * self.word_size, self.word_size)

    def field(self, struct: int, name: str) -> int:
        offset, size = self.facts[name]
        return self.number(struct + offset, size)

    def element(self, struct: int, name: str, index: int) -> int:
        """Reads an element of a struct's array field."""
        offset, size = self.facts[name]
        return self.number(struct + offset + index * size, size)

    def c_string(self, address: int) -> str:
        text = bytearray()
        while (byte := self.number(address + len(text), 1)) != 0:
            text.append(byte)
        return text.decode(errors="replace")

    def chain(self, first: int, link: str) -> Iterator[int]:
        """The structs of a linked list, which some thread may be halfway through changing."""
        seen: set[int] = set()
        try:
            while first != 0 and first not in seen:
                seen.add(first)
                following = self.field(first, link)
                yield first
                first = following
        except gdb.MemoryError:
            return
