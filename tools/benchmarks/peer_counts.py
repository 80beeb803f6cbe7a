"""Cortex-M4 instructions of Burble, CMSIS-DSP's q15 MFCC and WebRTC's VAD, on the same audio.

    python -m tools.benchmarks.peer_counts AUDIO

pip fetches the peers' sources, and CMSIS-Core's headers come from $MPY_DIR.
"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from burble.formats.audio import read_blocks
from burble.hearing.core import Pcm
from burble.hearing.segmenter import shipped_segmenter
from burble.profile.processor import Processor
from burble.profile.program import read_program
from burble.profile.usage import FRONT_END, Usage, first_seconds
from burble.recording import RATE
from tools import tables
from tools.firmware.build import micropython_source
from tools.prebuilt import link

SECONDS = 20
HOP = RATE // 100
PACKAGES = ["cmsisdsp==1.10.3", "webrtcvad-wheels==2.0.14"]
STRUCTURE_BYTES = 4096  # more than either peer's state
VAD_MODE = 2

CMSIS_FILES = """common_tables const_structs bitreversal bitreversal2 mfcc_q15 mfcc_init_q15
    rfft_q15 rfft_init_q15 cfft_q15 cfft_init_q15 cfft_radix4_q15 absmax_q15 abs_q15 divide_q15
    scale_q15 mult_q15 shift_q15 cmplx_mag_q15 dot_prod_q15 mat_vec_mult_q15 sqrt_q31 vlog_q31
    offset_q31 shift_q31 scale_q31"""


def fetch(folder: Path) -> None:
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-binary=:all:"]
    pip = [sys.executable, "-m", "pip", "download", *options, f"--dest={folder}", *PACKAGES]
    subprocess.run(pip, check=True)
    for archive in folder.glob("*.tar.gz"):
        with tarfile.open(archive) as sources:
            sources.extractall(folder, filter="data")


def build(arguments: list[Path | str], exports: list[str], elf: Path) -> Processor:
    options = ["-O2", "-w", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"]
    kept = ["-Wl,--gc-sections", *(f"-Wl,--undefined={name}" for name in exports)]
    return Processor(read_program(link([*options, *arguments, *kept], elf)))


def _q15(values: NDArray) -> bytes:
    return np.round(values * 32768).clip(-32768, 32767).astype("<i2").tobytes()


def count_mfcc(folder: Path, pcm: Pcm) -> int:
    """With Burble's bands, but no pre-emphasis or lifter, and the framing is not counted."""
    root = next(folder.glob("cmsisdsp-*/"))
    includes = [root / "Include", root / "PrivateInclude", micropython_source() / "lib/cmsis/inc"]
    sources = [next(root.glob(f"Source/*/arm_{name}.c")) for name in CMSIS_FILES.split()]
    options = ["-DARM_MATH_LOOPUNROLL", *(f"-I{path}" for path in includes)]
    exports = ["arm_mfcc_init_512_q15", "arm_mfcc_q15"]
    m4 = build([*options, *sources], exports, folder / "mfcc.elf")

    triangles = tables.mel_triangles()
    dct = tables.liftered_dct()
    settings = [
        _q15(dct / abs(dct).max(axis=1, keepdims=True) * np.sqrt(2 / tables.BANDS)),
        (triangles > 0).argmax(axis=1).astype("<u4").tobytes(),
        (triangles > 0).sum(axis=1).astype("<u4").tobytes(),
        _q15(triangles[triangles > 0]),
        _q15(np.pad(np.hamming(tables.WINDOW), (0, tables.FFT - tables.WINDOW))),
    ]
    state, window, out, scratch = (m4.allocate(2 * STRUCTURE_BYTES) for _ in range(4))
    if m4.call("arm_mfcc_init_512_q15", state, tables.BANDS, len(dct), *map(m4.place, settings)):
        raise RuntimeError("the MFCC did not start")
    before, padded = m4.counts().sum(), np.pad(pcm, (0, tables.FFT))
    for first in range(0, len(pcm), HOP):
        m4.write(window, padded[first : first + tables.FFT].tobytes())
        if m4.call("arm_mfcc_q15", state, window, out, scratch):
            raise RuntimeError("the MFCC failed")
    return int(m4.counts().sum() - before)


def count_vad(folder: Path, pcm: Pcm) -> int:
    root = next(folder.glob("webrtcvad*/cbits"))
    # The real one needs threads, and only chooses functions that the VAD never calls.
    (start := folder / "start.c").write_text("void WebRtcSpl_Init(void) {}\n")
    sources = [path for path in root.glob("webrtc/common_audio/*/*.c") if path.stem != "spl_init"]
    exports = ["WebRtcVad_Init", "WebRtcVad_set_mode", "WebRtcVad_Process"]
    m4 = build(["-DWEBRTC_POSIX", f"-I{root}", start, *sources], exports, folder / "vad.elf")

    state, samples = m4.allocate(STRUCTURE_BYTES), m4.place(pcm.tobytes())
    if m4.call("WebRtcVad_Init", state) or m4.call("WebRtcVad_set_mode", state, VAD_MODE):
        raise RuntimeError("the VAD did not start")
    before = m4.counts().sum()
    for first in range(0, len(pcm) - HOP + 1, HOP):
        if m4.call("WebRtcVad_Process", state, RATE, samples + 2 * first, HOP) not in (0, 1):
            raise RuntimeError("the VAD failed")
    return int(m4.counts().sum() - before)


def main(audio: str) -> None:
    pcm = np.concatenate(list(first_seconds(read_blocks(audio), SECONDS)))
    usage = Usage(read_program(), shipped_segmenter())
    usage.add([pcm], age_months=24)
    with tempfile.TemporaryDirectory() as name:
        fetch(folder := Path(name))
        counts = {
            "CMSIS-DSP q15 MFCC": count_mfcc(folder, pcm),
            "Burble front end": sum(usage.instructions[stage] for stage in FRONT_END),
            "WebRTC VAD": count_vad(folder, pcm),
            "Burble VAD (on the front end's bands)": usage.instructions["vad"],
            "Burble whole core": usage.instructions.total(),
        }
    print("Instructions per second of audio")
    for label, count in counts.items():
        print(f"  {label:40}{count * RATE / len(pcm):12,.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
