"""The Cortex-M4 that qemu emulates, with the image of tools/firmware/image.

Its card and sound are files on the host. Whenever the microphone is on the heap is locked, so
any allocation there is a crash. The host has it worn by writing `wear.json`; see `_leave_dock`.
"""

import gc
import json
import time

import emulator
import micropython

from burble_device.boards.console import Console
from burble_device.boards.emulated_card import SpiCard
from burble_device.boards.reserve import DRIVER_BYTES, Reserve
from burble_device.boards.sdcard import SdCard
from burble_device.boards.simulated import SimulatedBoard, SimulatedMicrophone
from burble_device.flash import Flash

CARD_BLOCKS = 1 << 19


def _largest_free_bytes() -> int:
    size = 1 << 18
    while size:
        try:
            return len(bytearray(size))
        except MemoryError:
            size -= 8192
    return 0


class LockingMicrophone(SimulatedMicrophone):
    """It takes from the heap what a real one's driver does."""

    def __init__(self) -> None:
        super().__init__()
        self._reserve = Reserve()
        self.crowd_bytes = 0

    def start(self) -> None:
        self._reserve.lend()
        self._driver_buffer: bytearray | None = bytearray(DRIVER_BYTES)
        self._heap_bytes = gc.mem_alloc()  # type: ignore[attr-defined]
        super().start()
        self._started = emulator.kiloinstructions()
        micropython.heap_lock()

    def stop(self) -> None:
        try:
            locked = not bytearray(1)
        except MemoryError:
            locked = True
        micropython.heap_unlock()
        spent = emulator.kiloinstructions() - self._started
        super().stop()
        self._driver_buffer = None
        self._reserve.take_back()
        self._crowd = [bytearray(4096) for _ in range(self.crowd_bytes // 4096)]
        report = {"instructions": spent * 1000, "heap_bytes": self._heap_bytes, "locked": locked}
        report["largest_free_bytes"] = _largest_free_bytes()
        with emulator.File("worn.json", "wb") as file:
            file.write(json.dumps(report))


class RepeatedSound:
    def __init__(self, name: str, times: int) -> None:
        self._file = emulator.File(name, "rb")
        self._times = times

    def readinto(self, words: bytearray, size: int) -> int:
        """A sound to be repeated must last a whole number of the loop's steps."""
        played = self._file.readinto(words, size)
        if not played and self._times > 1:
            self._times -= 1
            self._file.seek(0)
            return self.readinto(words, size)
        return played


class EmulatedBoard(SimulatedBoard):
    name = "emulated"

    def __init__(self, flash_folder: str) -> None:
        bus = SpiCard(emulator.File("card", "r+b"), CARD_BLOCKS, lambda: False)
        super().__init__(Flash(flash_folder), SdCard(bus, bus.select, self.ticks_ms), Console())
        self.microphone = self._locking = LockingMicrophone()
        self.pressed = emulator.exists("button")  # held for this one boot
        emulator.remove("button")
        self._steps_to_stall = self._stall_ms = 0

    def light(self, on: int) -> None:
        """Called between requests, which is when a recorder can leave the dock."""
        if self.docked() and emulator.exists("wear.json"):
            self._leave_dock()

    def _leave_dock(self) -> None:
        """`sound` is played `times` over. After `stall_at_ms` the clock jumps by `stall_ms`.
        Back on the dock, `crowd_bytes` of the heap's large pieces are taken."""
        with emulator.File("wear.json", "rb") as file:
            text = bytearray(256)
            wish = json.loads(text[: file.readinto(text)])
        emulator.remove("wear.json")
        self._steps_to_stall, self._stall_ms = wish["stall_at_ms"] // 100, wish["stall_ms"]
        self._locking.crowd_bytes = wish["crowd_bytes"]
        self.wear(RepeatedSound(wish["sound"], wish["times"]))

    def sleep_ms(self, duration_ms: int) -> None:
        super().sleep_ms(duration_ms)
        self._steps_to_stall -= 1
        if self._steps_to_stall == 0:
            self.skip(self._stall_ms)

    def real_ms(self) -> int:
        return time.ticks_ms()  # type: ignore[attr-defined]

    def random(self, size: int) -> bytes:
        data = bytearray(size)
        with emulator.File("/dev/urandom", "rb") as file:
            file.readinto(data)
        return bytes(data)


def build(flash_folder: str) -> EmulatedBoard:
    return EmulatedBoard(flash_folder)
