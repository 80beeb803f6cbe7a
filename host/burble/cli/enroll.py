"""`burble enroll`."""

from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from burble.cli.arguments import Name
from burble.errors import BurbleError
from burble.recording import SoundClass

app = typer.Typer()


class Voice(StrEnum):
    CHILD = "child"
    WOMAN = "woman"
    MAN = "man"


ROLES = {
    Voice.CHILD: SoundClass.KEY_CHILD,
    Voice.WOMAN: SoundClass.ADULT_FEMALE,
    Voice.MAN: SoundClass.ADULT_MALE,
}


def enrolled_names(model: bytes | None) -> str:
    from burble.hearing.segmenter import current_segmenter, enrolled_voices

    enrolled = enrolled_voices(current_segmenter(model))
    return ", ".join(voice for voice, role in ROLES.items() if role in enrolled)


@app.command()
def enroll(
    name: Name,
    audio: Annotated[
        Path | None, typer.Argument(help="About a minute of one voice.", readable=False)
    ] = None,
    voice: Annotated[Voice | None, typer.Option(help="Whose voice it is.")] = None,
    forget: Annotated[bool, typer.Option("--forget", help="Go back to the shipped model.")] = False,
) -> None:
    """Teach a child's recorder the child's own voice, or a parent's."""
    from burble import store
    from burble.hearing.enrolment import enrol
    from burble.hearing.segmenter import current_segmenter

    if (audio is None, voice is None) != (forget, forget):
        raise BurbleError("give either AUDIO with --voice, or --forget")
    with store.connect() as db:
        child, model = store.find_child(db, name), None
        if audio and voice:
            current = current_segmenter(store.child_segmenter(db, child))
            model = enrol(current, audio, ROLES[voice], child.age_months(date.today()))
        store.set_child_segmenter(db, child, model)
    print(f"Enrolled voices: {enrolled_names(model) or 'none'}. Each kind keeps only its latest.")
    print(f"{child.name}'s recorder gets the change at its next dock. Past days stay as they are.")
