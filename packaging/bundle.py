"""Gives Bennu's binaries private copies of the libraries that they need.

Each copy gets a soname and symbol names that begin with "bennu_", so it cannot be confused with
another version of the same library in the process. The C and C++ runtimes are left to the system,
because a process can have only one of each.
"""

import argparse
import os
import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import elf

PREFIX = "bennu_"
COMPATIBILITY = "libbennu_compatibility.so"
RUNTIME = re.compile(r"ld-linux|lib(c|m|dl|rt|util|resolv|pthread|gcc_s|stdc\+\+)\.so")

# The newest versions that the runtimes of Debian 12 define.
NEWEST = {"GLIBC": (2, 36), "GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13), "GCC": (12, 0, 0)}


def is_too_new(version: str) -> bool:
    match = re.fullmatch(r"([A-Z]+)_([\d.]+)", version)
    if match is None or match[1] not in NEWEST:
        return False
    return tuple(map(int, match[2].split("."))) > NEWEST[match[1]]


def is_system_file(path: Path) -> bool:
    return re.match(r"(/usr)?/lib(64)?/", os.path.normpath(path)) is not None


def defined_names(binaries: list[Path]) -> set[str]:
    with ThreadPoolExecutor() as pool:
        tables = pool.map(elf.symbols_of, binaries)
    return {symbol.name for table in tables for symbol in table if symbol.is_defined}


class Bundle:
    """The libraries that some binaries load, and the private names that they will have."""

    def __init__(self, binaries: list[Path], libraries: Path, compatibility: Path) -> None:
        self.libraries = libraries
        self.private = libraries / "bennu"
        loaded = {name: path for each in binaries for name, path in elf.loaded_by(each).items()}
        runtimes = [path for name, path in loaded.items() if RUNTIME.match(name)]
        foreign = {
            name: path
            for name, path in loaded.items()
            if not (RUNTIME.match(name) or name.startswith("libbennu") or is_system_file(path))
        }
        self.sonames = {name: "lib" + PREFIX + name.removeprefix("lib") for name in foreign}
        self.sources = {self.sonames[name]: path for name, path in foreign.items()}

        # What the system's own compiler has built runs with the system's runtime as it is.
        self.supplied: set[str] | None = None
        if not is_system_file(loaded["libstdc++.so.6"]):
            self.sources[COMPATIBILITY] = compatibility
            self.supplied = defined_names([compatibility])
        self.renamed = defined_names(list(foreign.values())) - defined_names(runtimes)
        self.renamed |= self.supplied or set()

    def add_library(self, soname: str) -> None:
        copy = self.private / soname
        elf.output_of("strip", "--strip-unneeded", "-o", copy, self.sources[soname])
        copy.chmod(0o644)
        self.relink(copy, [self.private], ["--set-soname", soname])

    def add_binary(self, binary: Path) -> None:
        self.relink(binary, [self.libraries, self.private], [])

    def relink(self, binary: Path, search: list[Path], edits: list[str]) -> None:
        symbols = elf.symbols_of(binary)
        if self.supplied is not None:
            edits = edits + self.detach_from_new_runtime(binary, symbols, self.supplied)
        for name in elf.needed_by(binary):
            if name in self.sonames:
                edits += ["--replace-needed", name, self.sonames[name]]
        folders = [os.path.relpath(folder, binary.parent) for folder in search]
        run_path = ":".join(f"$ORIGIN/{folder}".removesuffix("/.") for folder in folders)
        # Unlike a RUNPATH, an RPATH lets the program's own path find the C++ runtime. A Python that
        # comes with a newer one than the system's needs that for its other modules.
        elf.output_of("patchelf", *edits, "--force-rpath", "--set-rpath", run_path, binary)

        names = sorted({symbol.name for symbol in symbols} & self.renamed)
        with tempfile.NamedTemporaryFile("w") as table:
            table.writelines(f"{name} {PREFIX}{name}\n" for name in names)
            table.flush()
            elf.output_of("patchelf", "--rename-dynamic-symbols", table.name, binary)

    @staticmethod
    def detach_from_new_runtime(
        binary: Path, symbols: list[elf.Symbol], supplied: set[str]
    ) -> list[str]:
        """Frees a binary of versions that an old runtime lacks. Returns the edits that are due."""
        too_new = [each for each in symbols if not each.is_defined and is_too_new(each.version)]
        if lacking := [each.name for each in too_new if each.name not in supplied]:
            raise SystemExit(f"{binary.name} needs {lacking}. Define them in compatibility.cc.")
        for symbol in too_new:
            elf.output_of("patchelf", "--clear-symbol-version", symbol.name, binary)
        if too_new:
            elf.drop_required_versions(binary, {symbol.version for symbol in too_new})
        is_needed = any(not each.is_defined and each.name in supplied for each in symbols)
        return ["--add-needed", COMPATIBILITY] if is_needed else []


def bundle(binaries: list[Path], libraries: Path, compatibility: Path) -> None:
    """Edits `binaries`, whose run paths must still name the build environment.

    `libraries` is the folder of Bennu's own libraries. The copies go in its subfolder "bennu".
    """
    plan = Bundle(binaries, libraries, compatibility)
    shutil.rmtree(plan.private, ignore_errors=True)
    plan.private.mkdir(parents=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(plan.add_library, plan.sources))
        list(pool.map(plan.add_binary, binaries))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--libraries", type=Path, required=True)
    parser.add_argument("--compatibility", type=Path, required=True)
    parser.add_argument("binaries", type=Path, nargs="+")
    arguments = parser.parse_args()
    bundle(arguments.binaries, arguments.libraries, arguments.compatibility)
