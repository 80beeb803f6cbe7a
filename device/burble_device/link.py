"""The recorder's end of the wire: it says who it is, and lets only the paired host any further."""

from burble_device import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from burble_device.boards.interface import Board
    from burble_device.commands import Commands
    from burble_device.provision import Provision


class Link:
    def __init__(self, board: "Board", provision: "Provision", commands: "Commands") -> None:
        self._board = board
        self._provision = provision
        self._commands = commands
        self._frames = wire.FrameReader()
        self._session: wire.Session | None = None
        self._challenges = b""
        self._number = 0
        self._reply = b""

    def serve(self, timeout_ms: int) -> None:
        """Answers whatever arrives within the timeout."""
        serial = self._board.serial
        for found in self._frames.add(serial.read(timeout_ms)):
            if answer := self._answer(*found) if found else wire.frame(wire.GARBLED):
                serial.write(answer)

    def _answer(self, kind: int, body: bytes) -> bytes:
        if kind == wire.IDENTIFY:
            state = bytes((wire.VERSION, self._provision.is_paired()))
            return wire.frame(wire.IDENTITY, state + self._provision.recorder_id)
        if kind == wire.HELLO and len(body) == wire.CHALLENGE_BYTES:
            return self._welcome(body)
        return self._carry_out(body) if kind == wire.REQUEST else b""

    def _welcome(self, challenge: bytes) -> bytes:
        if not self._challenges.startswith(challenge):  # a repeat must not undo its own session
            self._challenges = challenge + self._board.random(wire.CHALLENGE_BYTES)
            self._session = wire.Session(self._provision.key, self._challenges)
            self._number, self._reply = 0, b""
        return wire.frame(wire.WELCOME, self._challenges)

    def _carry_out(self, body: bytes) -> bytes:
        """Each request is carried out once. A repeat of the last gets the same reply."""
        session = self._session
        request = session.open(wire.REQUEST, body) if session else None
        if not session or not request:
            return wire.frame(wire.DENIED, body[:4])
        number, fields, data = request
        if number > self._number:
            if not self._number:
                self._commands.begin_session()
            self._number, self._reply = number, b""  # the next reply needs the last one's room
            self._reply = session.seal(wire.REPLY, number, *self._commands.run(fields, data))
        return self._reply if number == self._number else b""
