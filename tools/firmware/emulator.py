"""A board on qemu's Cortex-M4, with its flash, its card and its sound in a folder."""

import json
import os
import re
import select
import subprocess
import time
import tty
from pathlib import Path
from typing import Any, Self

import numpy as np
import psutil
from numpy.typing import NDArray

from burble.device.simulator import microphone_words
from burble.formats.audio import RATE
from tools.firmware.build import build_image

FLASH_BYTES = 768 * 4096  # as in image/boot.py
CARD_BYTES = 512 << 19  # as in burble_device/boards/emulated.py
QEMU = "qemu-system-arm -machine mps2-an386 -display none -monitor none -semihosting -serial pty"


class Emulator:
    """Switched on while it is open. A new folder is a new board, with only MicroPython on it."""

    def __init__(self, folder: Path, *, count_instructions: bool = False) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        for name, size in (("flash", FLASH_BYTES), ("card", CARD_BYTES)):
            with (folder / name).open("ab") as file:
                file.truncate(size)
        counting = ["-icount", "shift=0"] if count_instructions else []
        self._qemu = subprocess.Popen(
            [*QEMU.split(), *counting, "-kernel", build_image()],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
        )
        assert self._qemu.stdout
        with self._qemu.stdout as announcement:
            self.port: str = re.findall(r"/dev/\S+", announcement.readline())[0]
        # qemu looks for a listener only once a second, unless there always is one.
        self._listener = open(self.port, "rb", buffering=0, opener=_without_control)  # noqa: SIM115
        tty.setraw(self._listener.fileno())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.switch_off()

    def switch_off(self) -> None:
        self._qemu.kill()
        self._qemu.wait()
        self._listener.close()

    def wear(
        self,
        pcm: NDArray[np.int16],
        *,
        times: int = 1,
        stall_at_ms: int = 0,
        stall_ms: int = 0,
        crowd_bytes: int = 0,
    ) -> dict[str, Any]:
        """Records `pcm` and docks. Returns the `instructions` and `heap_bytes` that it took,
        whether the heap was still `locked` at the end, and its `largest_free_bytes` afterwards."""
        report = self.folder / "worn.json"
        report.unlink(missing_ok=True)
        (self.folder / "sound").write_bytes(microphone_words(pcm))
        give_up_at = self._cpu_s() + 10 + times * len(pcm) / RATE / 2
        wish = {"sound": "sound", "times": times, "stall_at_ms": stall_at_ms, "stall_ms": stall_ms}
        (self.folder / "wish").write_text(json.dumps(wish | {"crowd_bytes": crowd_bytes}))
        (self.folder / "wish").rename(self.folder / "wear.json")
        while not (report.exists() and report.stat().st_size):
            if select.select([self._listener], [], [], 0.1)[0]:
                time.sleep(1)
                if b"Traceback" in (said := self._listener.read(4096)):
                    raise RuntimeError(said.decode(errors="replace"))
            if self._cpu_s() > give_up_at:
                raise TimeoutError("the emulated recorder never came back to its dock")
        return json.loads(report.read_text())

    def _cpu_s(self) -> float:
        """Unlike the clock's time, this does not depend on how busy the machine is."""
        return sum(psutil.Process(self._qemu.pid).cpu_times()[:2])


def _without_control(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOCTTY)
