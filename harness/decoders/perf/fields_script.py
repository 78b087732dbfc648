"""For `perf script -s`: prints the fields of each tracepoint as perf hands them to Python.

fields_python.c reads the lines: the time, then for each field a tab and NAME=NUMBER or NAME:HEX.
"""

from perf_trace_context import common_lock_depth  # type: ignore


def trace_begin() -> None:
    print("perfconform: started", flush=True)


def trace_unhandled(event: str, context: object, fields: "dict[str, object]") -> None:
    line = f"perfconform: {fields.pop('common_s')}.{fields.pop('common_ns'):09}"
    fields["common_lock_depth"] = common_lock_depth(context)
    for name, value in fields.items():
        if isinstance(value, str):
            value = value.encode(errors="surrogateescape")
        if isinstance(value, int):
            line += f"\t{name}={value}"
        elif isinstance(value, (bytes, bytearray)):
            line += f"\t{name}:{value.hex()}"
    print(line)
