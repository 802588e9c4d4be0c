"""The `foster` commands, and a pretty-printer for the C type `value`."""

from __future__ import annotations

import functools
from contextlib import contextmanager
from typing import Iterator

import gdb

from .memory import Memory
from .threads import Record, Step, backtrace, records, unsigned
from .values import Heap, written


@contextmanager
def keeping_selection() -> Iterator[None]:
    thread, frame = gdb.selected_thread(), gdb.selected_frame()
    try:
        yield
    finally:
        thread.switch()
        frame.select()


def innermost(record: Record, thread: gdb.InferiorThread | None) -> str:
    if thread is None or thread.is_running():
        return ""
    thread.switch()
    return next((step.text for step in backtrace(record) if step.scheme is not None), "")


class Foster(gdb.Command):
    """Look at the threads that Foster has adopted, and at their Scheme frames and values."""

    def __init__(self) -> None:
        super().__init__("foster", gdb.COMMAND_STACK, gdb.COMPLETE_COMMAND, True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError(f'Expected threads, backtrace or print, got "{argument}".')
        gdb.execute("help foster")


class Threads(gdb.Command):
    """List the threads that Foster has adopted, each with its state and innermost Scheme frame.
    Usage: foster threads"""

    def __init__(self) -> None:
        super().__init__("foster threads", gdb.COMMAND_STACK, gdb.COMPLETE_NONE)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError(f'Expected no argument, got "{argument}".')
        adopted = records(Memory())
        known = {thread.ptid[1]: thread for thread in gdb.selected_inferior().threads()}
        selected = gdb.selected_thread()
        print(f"  {'Id':<4} {'OS id':<8} {'Name':<16} {'State':<10} Scheme frame")
        with keeping_selection():
            for os_id, record in adopted.items():
                thread = known.get(os_id)
                mark = "*" if thread == selected else " "
                number, name = (thread.num, thread.name or "") if thread else ("-", "(gone)")
                row = f"{mark} {number:<4} {os_id:<8} {name:<16} {record.state():<10}"
                print(f"{row} {innermost(record, thread)}".rstrip())


def print_variables(step: Step) -> None:
    if step.scheme is not None:
        activation, frame = step.scheme
        for name, word in activation.variables(frame).items():
            text = "<no longer needed>" if word is None else written(activation.heap, word)
            print(f"        {name} = {text}")


class Backtrace(gdb.Command):
    """Print the selected thread's Scheme frames, with the host's C frames between them.
    Usage: foster backtrace [full] [COUNT]
    With "full", print each Scheme frame's variables. With COUNT, stop after that many frames.
    For every thread: thread apply all foster backtrace"""

    def __init__(self) -> None:
        super().__init__("foster backtrace", gdb.COMMAND_STACK, gdb.COMPLETE_NONE)

    def invoke(self, argument: str, from_tty: bool) -> None:
        words = argument.split()
        counts = [word for word in words if word != "full"]
        if len(counts) > 1 or not all(word.isdecimal() for word in counts):
            raise gdb.GdbError(f'Expected "full", a count of frames or both, got "{argument}".')
        record = records(Memory()).get(gdb.selected_thread().ptid[1])
        if record is None:
            print("Foster has not adopted this thread.")
            return
        if gdb.selected_thread().is_running():
            raise gdb.GdbError("The thread is running: interrupt it first.")
        number = 0
        for step in backtrace(record):
            if step.text.startswith("("):
                print(f"    {step.text}")
                continue
            if counts and number == int(counts[0]):
                print("    (more frames follow)")
                return
            print(f"#{number:<2} {step.text}")
            number += 1
            if "full" in words:
                print_variables(step)


class Print(gdb.Command):
    """Print the Scheme value of a C expression, such as a `value`, a register or a number.
    Usage: foster print EXPRESSION
    "set print elements" limits how much of it is shown."""

    def __init__(self) -> None:
        super().__init__("foster print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if not argument:
            raise gdb.GdbError("Expected a C expression that holds a Scheme value.")
        heap = Heap(Memory())
        try:
            value = gdb.parse_and_eval(argument)
            word = int(value)
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None
        if value.type.strip_typedefs().code == gdb.TYPE_CODE_FLT:
            raise gdb.GdbError(f"Expected a pointer or an integer, got a {value.type}.")
        print(written(heap, word % (1 << 8 * heap.memory.word_size)))


class ValuePrinter:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        word = unsigned(self.value)
        try:
            return f"{word:#x} {written(Heap(Memory()), word)}"
        except gdb.GdbError:
            return f"{word:#x}"


def find_printer(value: gdb.Value) -> ValuePrinter | None:
    plain = value.type.strip_typedefs()
    is_value = plain.code == gdb.TYPE_CODE_PTR and plain.target().tag == "tagged_word"
    return ValuePrinter(value) if is_value and not value.is_optimized_out else None


@functools.lru_cache(maxsize=None)
def install() -> None:
    """Registers the commands and the pretty-printer. Later calls do nothing."""
    for command in (Foster, Threads, Backtrace, Print):
        command()
    gdb.pretty_printers.append(find_printer)
