"""The packaged VST3 in hosts that we did not write. `cargo xtask hosts` runs these tests."""

import base64
import json
import os
import re
import struct
import subprocess
import tempfile
from pathlib import Path

import dawdreamer
import numpy as np
import pedalboard
from numpy.typing import NDArray

Samples = NDArray[np.float32]

BUNDLED = Path(os.environ["SPUME_BUNDLED"])
VST3 = BUNDLED / "Spume.vst3"
SHARED = Path(__file__).resolve().parents[3] / "shared"
REAL_VAG = SHARED / "formats/files/PSn00bSDK/3dfx.vag"
INSTRUMENT_ID = b"SpumeInstrument1"
EFFECT_ID = b"SpumeReverbFx001"
# What key 60 plays from `sine_vag`.
SINE_HZ = 11025 / 28
NO_REVERB = {"reverb_mode": {"i32": 0}}

# Otherwise pedalboard spends minutes probing VST3's 2,080 MIDI parameters.
pedalboard._pedalboard.PARAMETER_NAME_REGEXES_TO_IGNORE.add(re.compile("MIDI Ch"))


def spume(*arguments: str | Path) -> None:
    subprocess.run([BUNDLED / "spume", *arguments], check=True)


def sine_vag(folder: Path) -> Path:
    """A VAG of one looped block that holds one cycle."""
    nibbles = np.round(7 * np.sin(np.arange(28) / 28 * 2 * np.pi)).astype(int) & 15
    data = bytes(16) + bytes([0, 7, *(nibbles[::2] | nibbles[1::2] << 4)])
    path = folder / "sine.vag"
    path.write_bytes(struct.pack(">4sI4xII12x16s", b"VAGp", 0x20, len(data), 11025, b"sine") + data)
    return path


def preset(
    path: Path,
    bank_source: Path | None = None,
    params: dict | None = None,
    class_id: bytes = INSTRUMENT_ID,
) -> Path:
    """Writes a .vstpreset, with a bank made from any file that `spume` reads."""
    fields = {}
    if bank_source:
        with tempfile.TemporaryDirectory() as folder:
            bank = Path(folder) / "bank.spume"
            spume("convert", bank_source, bank)
            fields["bank"] = base64.b64encode(bank.read_bytes()).decode()
    state = json.dumps({"params": params or {}, "fields": fields}).encode()
    header = struct.pack("<4sI32sQ", b"VST3", 1, class_id.hex().upper().encode(), 48 + len(state))
    path.write_bytes(header + state + struct.pack("<4sI4sQQ", b"List", 1, b"Comp", 48, len(state)))
    return path


class Pedalboard:
    def __init__(self, rate_hz: int = 44100, name: str = "Spume") -> None:
        self.rate_hz = rate_hz
        self.plugin = pedalboard.load_plugin(str(VST3), plugin_name=name)

    def load_preset(self, path: Path) -> None:
        self.plugin.load_preset(str(path))
        # Only this makes it read the parameters again. It would put its stale values back.
        self.plugin.raw_state = self.plugin.raw_state

    def play(self, key: int, seconds: float) -> Samples:
        """Holds a note for all of `seconds`, and gives (channels, frames)."""
        notes = [(bytes([0x90, key, 100]), 0.0)]
        return self.plugin(notes, duration=seconds, sample_rate=self.rate_hz, buffer_size=256)

    def save(self, path: Path) -> None:
        path.write_bytes(self.plugin.raw_state)

    def restore(self, path: Path) -> None:
        self.plugin.raw_state = path.read_bytes()


class DawDreamer:
    """It can load only the first plugin of a bundle."""

    def __init__(self, rate_hz: int = 44100) -> None:
        self.engine = dawdreamer.RenderEngine(rate_hz, 256)
        self.plugin = self.engine.make_plugin_processor("spume", str(VST3))

    def load_preset(self, path: Path) -> None:
        assert self.plugin.load_vst3_preset(str(path))

    def play(self, key: int, seconds: float) -> Samples:
        self.plugin.clear_midi()
        self.plugin.add_midi_note(key, 100, 0.0, seconds)
        self.engine.load_graph([(self.plugin, [])])
        self.engine.render(seconds)
        return self.engine.get_audio()

    def save(self, path: Path) -> None:
        self.plugin.save_state(str(path))

    def restore(self, path: Path) -> None:
        self.plugin.load_state(str(path))


Host = type[Pedalboard] | type[DawDreamer]


def cents_above(hz: float, samples: Samples, rate_hz: int) -> float:
    """How far a plain tone lies above `hz`, from its rising zero crossings."""
    rises = np.flatnonzero((samples[:-1] < 0) & (samples[1:] >= 0))
    times = rises + samples[rises] / (samples[rises] - samples[rises + 1])
    return 1200 * np.log2(rate_hz * (len(times) - 1) / (times[-1] - times[0]) / hz)
