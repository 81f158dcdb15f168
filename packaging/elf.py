"""Reads the dynamic linking information of ELF files, through the tools of binutils."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@dataclass(frozen=True)
class Symbol:
    name: str
    version: str
    is_defined: bool


def symbols_of(binary: Path) -> list[Symbol]:
    symbols = []
    for line in output_of("nm", "--dynamic", "--portability", binary).splitlines():
        versioned, kind = line.split()[:2]
        name, _, version = versioned.partition("@")
        # The name of each version is listed as an absolute symbol.
        if kind != "A":
            symbols.append(Symbol(name, version.lstrip("@"), kind not in "Uvw"))
    return symbols


def needed_by(binary: Path) -> list[str]:
    """Returns the sonames that a binary asks for itself."""
    return re.findall(r"\(NEEDED\).*\[(.*)\]", output_of("readelf", "--dynamic", binary))


def loaded_by(binary: Path) -> dict[str, Path]:
    """Returns the file of each soname that the loader would load for a binary."""
    listing = output_of("ldd", binary)
    if missing := re.findall(r"(\S+) => not found", listing):
        raise SystemExit(f"{binary} needs {', '.join(missing)}, which cannot be found.")
    return {name: Path(path) for name, path in re.findall(r"(\S+) => (.+) \(0x", listing)}


def drop_required_versions(binary: Path, unwanted: set[str]) -> None:
    """Stops the loader from asking for versions that no symbol refers to any more.

    No tool removes such an entry, so it is overwritten with another entry of the same library.
    """
    listing = output_of("readelf", "--version-info", "--wide", binary)
    section = listing[listing.index("Version needs section") :]
    start = int(re.findall(r"Offset: (0x\w+)", section)[0], 16)
    image = bytearray(binary.read_bytes())
    for library in section.split("File:")[1:]:
        entries = re.findall(r"(0x\w+): +Name: (\S+)", library)
        kept = [start + int(offset, 16) for offset, name in entries if name not in unwanted]
        for offset, name in entries:
            if name not in unwanted:
                continue
            # An Elf64_Vernaux has the hash of the name at offset 0, and the name itself at 8.
            for field in (0, 8):
                target, source = start + int(offset, 16) + field, kept[0] + field
                image[target : target + 4] = image[source : source + 4]
    binary.write_bytes(image)
