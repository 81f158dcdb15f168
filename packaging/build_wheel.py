"""Packs the Python package, its native module and Bennu's libraries into a wheel."""

import argparse
import platform
import shutil
import sys
import tempfile
from pathlib import Path

import elf
from bundle import bundle

CHECKOUT = Path(__file__).resolve().parent.parent

# This is the oldest platform whose C++ runtime is that of GCC 12.
TAG = f"cp312-abi3-manylinux_2_35_{platform.machine()}"

METADATA = """\
Metadata-Version: 2.1
Name: bennu
Version: {version}
Summary: Apache Phoenix's SQL, embedded, on RocksDB
Requires-Python: >=3.12
Provides-Extra: arrow
Requires-Dist: pyarrow>=15; extra == "arrow"
"""

WHEEL = f"""\
Wheel-Version: 1.0
Generator: bennu
Root-Is-Purelib: false
Tag: {TAG}
"""


def lay_out(tree: Path, arguments: argparse.Namespace) -> None:
    package = tree / "bennu"
    source = CHECKOUT / "src/interfaces/python/bennu"
    shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
    libraries = package / "lib"
    libraries.mkdir()
    binaries = [Path(shutil.copy(arguments.module, package))]
    binaries += [Path(shutil.copy(library, libraries)) for library in arguments.library]
    bundle(binaries, libraries, arguments.compatibility)

    information = tree / f"bennu-{arguments.version}.dist-info"
    information.mkdir()
    (information / "METADATA").write_text(METADATA.format(version=arguments.version))
    (information / "WHEEL").write_text(WHEEL)
    shutil.copy(CHECKOUT / "LICENSE", information)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--version", required=True)
    parser.add_argument("--module", type=Path, required=True)
    parser.add_argument("--library", type=Path, action="append", required=True)
    parser.add_argument("--compatibility", type=Path, required=True)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as tree:
        lay_out(Path(tree), arguments)
        pack = [sys.executable, "-m", "wheel", "pack", "--dest-dir", arguments.output, tree]
        print(elf.output_of(*pack), end="")


if __name__ == "__main__":
    main()
