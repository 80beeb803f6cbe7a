"""The bytes on the serial line, for both of its ends. docs/wire.md explains them."""

import binascii
import hashlib
import json
import struct

import burble_core

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

VERSION = 1

# A frame's kind.
IDENTIFY = 0x49
IDENTITY = 0x69
HELLO = 0x48
WELCOME = 0x68
REQUEST = 0x52
REPLY = 0x72
DENIED = 0x64
GARBLED = 0x67
BUSY = 0x62

GREETING = b"Burble"  # in IDENTIFY, it leaves no control character to upset a stranger's REPL

KEY_BYTES = 32
UNPAIRED_KEY = bytes(KEY_BYTES)
CHALLENGE_BYTES = 16
NONCE_BYTES = 12
TAG_BYTES = 16

MOST_BLOCKS = 8  # in one reply to `fetch`
MOST_UPLOAD_BYTES = 2048  # in one `upload`

_FLAG = b"~"
_ESCAPES = ((b"}", b"}]"), (_FLAG, b"}^"), (b"\x03", b"}#"))  # 0x03 is Ctrl-C
_LONGEST_FRAME = 8192  # escaped; sealed bytes look random, so few of them need an escape
_PIECE_BYTES = 256


def frame(kind: int, body: "bytes | memoryview" = b"") -> bytes:
    """Escapes in pieces, because the recorder's heap has room for few copies of a long body."""
    head = bytes((kind,))
    pieces = [_FLAG, _escape(head)]
    for at in range(0, len(body), _PIECE_BYTES):
        pieces.append(_escape(bytes(body[at : at + _PIECE_BYTES])))
    check = binascii.crc32(body, binascii.crc32(head))
    pieces += [_escape(struct.pack("<I", check)), _FLAG]
    return b"".join(pieces)


def _escape(data: bytes) -> bytes:
    for plain, escaped in _ESCAPES:
        data = data.replace(plain, escaped)
    return data


class FrameReader:
    """Finds frames in bytes that come in any pieces, among any noise, in bounded memory."""

    def __init__(self) -> None:
        self._open = b""

    def add(self, data: bytes) -> "list[tuple[int, bytes] | None]":
        """The kind and body of each frame that `data` completes; None for each run of noise."""
        pieces = (self._open + data).split(_FLAG)
        self._open = pieces.pop()[:_LONGEST_FRAME]
        return [_unframe(piece) for piece in pieces if piece]


def _unframe(data: bytes) -> "tuple[int, bytes] | None":
    for plain, escaped in reversed(_ESCAPES):
        data = data.replace(escaped, plain)
    if len(data) < 5 or struct.pack("<I", binascii.crc32(data[:-4])) != data[-4:]:
        return None
    return data[0], data[1:-4]


def hmac_sha256(key: bytes, message: bytes) -> bytes:
    """RFC 2104, for keys of up to 64 bytes. MicroPython has no `hmac`."""
    key += bytes(64 - len(key))
    for pad in (0x36, 0x5C):
        message = hashlib.sha256(bytes(byte ^ pad for byte in key) + message).digest()
    return message


def digest(pieces: "Iterable[bytes | bytearray]") -> str:
    """Names a model or a firmware, and shows that its upload is whole."""
    running = hashlib.sha256()
    for piece in pieces:
        running.update(piece)
    return running.digest()[:16].hex()


class Session:
    """Seals and opens messages: JSON fields and raw data, numbered so that none can be replayed."""

    def __init__(self, key: bytes, challenges: bytes) -> None:
        self._key = hmac_sha256(key, challenges)

    def seal(self, kind: int, number: int, fields: dict, data: bytes = b"") -> bytes:
        """A whole REQUEST or REPLY frame."""
        text = json.dumps(fields).encode()
        head = struct.pack("<QIH", kind, number, len(text)) + text
        box = bytearray(len(head) + len(data) + TAG_BYTES)
        box[: len(head)] = head
        box[len(head) : -TAG_BYTES] = data
        burble_core.seal(self._key, box, len(box) - NONCE_BYTES - TAG_BYTES, b"")
        return frame(kind, memoryview(box)[NONCE_BYTES - 4 :])

    def open(self, kind: int, body: bytes) -> "tuple[int, dict, bytes] | None":
        """The number, fields and data in a frame's body, or None if another key sealed it."""
        box = bytearray(struct.pack("<Q", kind) + body)
        size = len(box) - NONCE_BYTES - TAG_BYTES
        if size < 2 or not burble_core.unseal(self._key, box, size, b""):
            return None
        number, text_bytes = struct.unpack_from("<IH", box, NONCE_BYTES - 4)
        message = bytes(box[NONCE_BYTES + 2 : -TAG_BYTES])
        return number, json.loads(message[:text_bytes]), message[text_bytes:]
