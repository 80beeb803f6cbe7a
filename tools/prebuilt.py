"""Rebuilds the files that spare users a toolchain: `python -m tools.prebuilt`.

They are the Arm native module, the ELF that `burble profile` counts, which is linked from the
module's own objects, and the Python loop's cost. Needs $MPY_DIR, gcc-arm-none-eabi and qemu.
"""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from burble.demo import AUDIO
from burble.device.firmware import ARM_MODULE
from burble.formats.audio import read_samples
from burble.model_files import fingerprint
from burble.profile.figures import LOOP_FIGURES
from burble.profile.program import SHIPPED_ELF
from burble.recording import RATE
from tools.corpus import REPOSITORY
from tools.firmware import loop_cost
from tools.firmware.build import build_module

NATIVE = REPOSITORY / "native"
STAMP = NATIVE / "prebuilt.json"
LOOP_SECONDS = 20
CORTEX_M4 = ["-mthumb", "-mcpu=cortex-m4", "-mfpu=fpv4-sp-d16", "-mfloat-abi=hard"]


def link(inputs: Iterable[Path | str], elf: Path) -> Path:
    """A program with no start-up code, whose functions the profiler can call."""
    options = ["-nostartfiles", "-Wl,--entry=0,--strip-debug,--nmagic", "-o", str(elf)]
    subprocess.run(["arm-none-eabi-gcc", *CORTEX_M4, *map(str, inputs), *options], check=True)
    return elf


def stamp() -> dict[str, str]:
    """Differs from the saved STAMP when a source or a product has changed since the last build."""
    sources = sorted([*NATIVE.glob("*.[ch]"), *(NATIVE / "micropython").glob("[!.]*")])
    text = "\0".join(f"{path.name}\0{path.read_text(encoding='utf-8')}" for path in sources)
    products = {path.name: fingerprint(path.read_bytes()) for path in (ARM_MODULE, SHIPPED_ELF)}
    return {"sources": fingerprint(text.encode())} | products


def measure_loop() -> dict[str, int]:
    return loop_cost.measure(read_samples(AUDIO)[: LOOP_SECONDS * RATE])


def _save(path: Path, content: dict) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copyfile(build_module("armv7emsp", Path(folder)), ARM_MODULE)
        objects = [Path(folder, "build", f"{c.stem}.o") for c in sorted(NATIVE.glob("*.c"))]
        shutil.copyfile(link(objects, Path(folder, SHIPPED_ELF.name)), SHIPPED_ELF)
    _save(STAMP, stamp())
    _save(LOOP_FIGURES, measure_loop())


if __name__ == "__main__":
    main()
