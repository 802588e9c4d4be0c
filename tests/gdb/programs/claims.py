"""What the scripts that run inside gdb share. Each prints lines for debugger.sh to report."""

import re

import gdb


def run(command):
    return gdb.execute(command, to_string=True)


def claim(text, holds, detail=""):
    print("claim", 0 if holds else 1, text, "::", " | ".join(str(detail).splitlines()))


def outline(trace):
    """The Scheme frames with their lines, and the fixture's functions, on one line."""
    parts = []
    for line in trace.splitlines():
        if found := re.match(r"#\d+ +(\S+) at \S+\.scm:(\d+):\d+( \(in )?", line):
            parts.append(f"{found[1]}:{'?' if found[3] else found[2]}")
        elif found := re.match(r"#\d+ +(work|relay|park) \[(C|foreign call)\]", line):
            parts.append(found[1] + ("()" if found[2] == "C" else "!"))
        elif line.startswith("    ("):
            parts.append(line.strip())
    return " ".join(parts)
