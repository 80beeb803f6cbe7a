"""Prints the figures of docs/phones.md, all measured on dev clips.

python -m tools.phones.evaluate
"""

from collections.abc import Iterator
from statistics import fmean

from burble.formats.audio import to_pcm
from burble.phones.decoding import decode_phones, load_decoder
from burble.phones.fast import FastDecoder
from burble.phones.model import shipped
from burble.phones.sphinx import phone_loop, symbols_heard
from burble.recording import RATE
from tools.mixer.dice import Dice
from tools.mixer.pools import Pools
from tools.mixer.takes import Signal
from tools.phones import material
from tools.phones.channel import Channel
from tools.phones.material import heard, in_turn
from tools.phones.measures import (
    composition_shift,
    english_perplexity,
    error_rate,
    spoken,
    word_share,
)
from tools.phones.stock import stock_model
from tools.train.phones import with_language_weight

SEED = 2
CHANNELS = 4
RESAMPLINGS = 50

Figures = Iterator[tuple[str, float]]


def stock_phones(sounds: list[Signal]) -> list[list[str]]:
    """Pocketsphinx on raw audio, with its own front end, noise removal and mean."""
    loop = phone_loop()
    return spoken(symbols_heard(loop, loop.process_raw, to_pcm(sound, RATE)) for sound in sounds)


def on_sentences(dice: Dice, pools: Pools) -> Figures:
    children = material.readers("dev")
    truth = [clip.phones for child in children for clip in child]
    sounds = [clip.samples for child in children for clip in child]
    moved = [
        sound
        for child in children
        for sound in map(Channel(dice, pools), (clip.samples for clip in child))
    ]
    for place, audio in (("as recorded", sounds), ("in another room", moved)):
        yield f"errors {place}, stock pocketsphinx", error_rate(truth, stock_phones(audio))
        fast = [decode_phones(sound, RATE) for sound in audio]
        yield f"errors {place}, fast", error_rate(truth, fast)

    utterances = [in_turn([cepstra])[0] for cepstra in heard(sounds)]
    sphinx = spoken(load_decoder("sphinx").decode(utterances))
    yield "errors as recorded, sphinx on the recorder's frames", error_rate(truth, sphinx)
    unadapted = spoken(FastDecoder(stock_model()).decode(utterances))
    yield "agreement of sphinx and unadapted fast", 1 - error_rate(sphinx, unadapted)
    yield "English perplexity of the sentences' dictionary phones", english_perplexity(truth)


def on_babble(dice: Dice, pools: Pools) -> Figures:
    sounds = [material.as_worn(clip) for clip in material.babble("dev")]
    clean = in_turn(heard(sounds))
    without_english = FastDecoder(with_language_weight(shipped().model, 0)).decode(clean)
    yield "English perplexity of babble, no language model", english_perplexity(without_english)
    yield "words in babble, no language model", word_share(without_english)

    moved = [in_turn(heard(map(Channel(dice, pools), sounds))) for _ in range(CHANNELS)]
    for name in ("fast", "sphinx"):
        decode = load_decoder(name).decode
        phones, elsewhere = spoken(decode(clean)), [spoken(decode(copy)) for copy in moved]
        yield f"phones in a babble, {name}", fmean(map(len, phones))
        yield f"English perplexity of babble, {name}", english_perplexity(phones)
        yield f"words in babble, {name}", word_share(phones)
        shifts = [composition_shift(phones, other) for other in elsewhere]
        yield f"composition shift in another room, {name}", fmean(shifts)
        changes = [error_rate(phones, other) for other in elsewhere]
        yield f"phones changed in another room, {name}", fmean(changes)
        draws = [[dice.pick(phones) for _ in phones] for _ in range(RESAMPLINGS)]
        chance = [composition_shift(phones, draw) for draw in draws]
        yield f"composition shift from resampling the clips, {name}", fmean(chance)


if __name__ == "__main__":
    for measure in (on_sentences, on_babble):
        for figure, value in measure(Dice(SEED), Pools("dev")):
            print(f"{value:8.3f}  {figure}", flush=True)
