"""For `perf script -s`: prints each sample's address and data source."""
from typing import Any


def process_event(event: "dict[str, Any]") -> None:
    sample = event["sample"]
    print(hex(sample["ip"]), hex(sample["datasrc"]), sample["datasrc_decode"])
