import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import soxr

import burble
from burble.phones.decoding import DECODERS, load_decoder
from burble.phones.fast import FastDecoder
from burble.phones.units import DECODER_FILLERS, PHONES
from burble.recording import RATE
from tools.phones import material
from tools.phones.evaluate import stock_phones
from tools.phones.measures import english_perplexity, error_rate, spoken
from tools.phones.stock import stock_model


@pytest.fixture(scope="module")
def sentences(shared):
    return [clip for child in material.readers("dev") for clip in child[:3]]


@pytest.fixture(scope="module")
def wandering():
    """Cepstra that hold still for 0.1 s at a time, of many lengths."""
    rng = np.random.default_rng(1)
    held = rng.normal(0, 14, (40, 13)).repeat(10, axis=0) + rng.normal(0, 3, (400, 13))
    return np.split(held.astype(np.float32), [0, 1, 3, 6, 22, 39, 100, 230])


@pytest.mark.parametrize("name", DECODERS)
def test_no_result_depends_on_its_neighbours(name, wandering):
    decode = load_decoder(name).decode
    together = decode(wandering)
    assert together == [decode([cepstra])[0] for cepstra in wandering]
    assert together == decode(wandering[::-1])[::-1]
    assert together[0] == []
    assert len(set(together[-1])) > 3
    assert {symbol for symbols in together for symbol in symbols} <= {*PHONES, *DECODER_FILLERS}


@pytest.mark.parametrize("name", DECODERS)
def test_threads_can_share_a_decoder(name, wandering):
    decode = load_decoder(name).decode
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(decode, [wandering] * 3)) == [decode(wandering)] * 3


def test_decoders_have_different_versions():
    assert load_decoder("fast").version != load_decoder("sphinx").version


def test_unknown_decoder_is_refused_with_the_choices():
    with pytest.raises(burble.BurbleError, match="'slow': choose fast or sphinx"):
        load_decoder("slow")


def test_fast_decoder_needs_no_pocketsphinx_import():
    program = (
        "import sys, burble; burble.decode_phones([0.0] * 1600, 16000);"
        "sys.exit('pocketsphinx' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("samples", [0, 100, 500, 700, RATE])
def test_silence_has_no_phones(samples):
    assert burble.decode_phones(np.zeros(samples), RATE, age_months=12) == []


def test_unadapted_it_agrees_with_pocketsphinx(sentences):
    utterances = material.in_turn(material.heard(clip.samples for clip in sentences))
    theirs = spoken(load_decoder("sphinx").decode(utterances))
    assert error_rate(theirs, spoken(FastDecoder(stock_model()).decode(utterances))) < 0.1


def test_it_hears_children_better_than_pocketsphinx(sentences):
    truth, sounds = [clip.phones for clip in sentences], [clip.samples for clip in sentences]
    ours = [burble.decode_phones(sound, RATE, age_months=90) for sound in sounds]
    assert error_rate(truth, ours) < 0.9 * error_rate(truth, stock_phones(sounds))


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(lambda x: (soxr.resample(x, RATE, 44_100), 44_100), id="44.1 kHz"),
        pytest.param(lambda x: (np.column_stack([x, 0 * x]), RATE), id="one dead channel"),
        pytest.param(lambda x: (np.pad(x, 3 * RATE), RATE), id="padded with zeros"),
        pytest.param(lambda x: (x / 4, RATE), id="12 dB quieter"),
    ],
)
def test_how_a_clip_was_saved_costs_little(sentences, saved):
    truth = [clip.phones for clip in sentences]
    plain = [burble.decode_phones(clip.samples, RATE) for clip in sentences]
    changed = [burble.decode_phones(*saved(clip.samples)) for clip in sentences]
    assert error_rate(truth, changed) < error_rate(truth, plain) + 0.03


def test_babble_does_not_come_out_as_english(sentences):
    babble = material.in_turn(material.heard(map(material.as_worn, material.babble("dev"))))
    english = english_perplexity([clip.phones for clip in sentences])
    assert english_perplexity(load_decoder().decode(babble)) > 5 * english
