import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pedalboard.io import AudioFile

from rig import EFFECT_ID, NO_REVERB, REAL_VAG, VST3, Pedalboard, Samples, preset

SCRIPT = Path(__file__).with_name("ardour.lua")
LIBRARIES = Path("/usr/lib/ardour7")
COMPARED_FRAMES = 22050


class Ardour:
    """Debian's Ardour, with the VST3 installed in a home folder of its own."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.env = {"PATH": os.environ["PATH"], "HOME": home, "LD_LIBRARY_PATH": LIBRARIES}
        installed = shutil.copytree(VST3, home / ".vst3" / VST3.name)
        # It distrusts a scan that is from the same second as the plugin.
        for library in installed.rglob("*.so"):
            os.utime(library, (0, 0))
        self.run(LIBRARIES / "ardour-vst3-scanner", "-f", installed)

    def run(self, *command: str | Path) -> None:
        subprocess.run(command, env=self.env, check=True, timeout=120)

    def preset_path(self, plugin: str) -> Path:
        folder = self.home / ".vst3/presets/Spume" / plugin
        folder.mkdir(parents=True)
        return folder / "test.vstpreset"

    def record(self, *plugins: str) -> Samples:
        """The left channel of a note, in a new project with these plugins or in the saved one."""
        project = self.home / "project"
        earlier = set(project.rglob("*%L.wav"))
        self.run("ardour7-lua", SCRIPT, project, *plugins)
        [take] = set(project.rglob("*%L.wav")) - earlier
        with AudioFile(str(take)) as file:
            return file.read(file.frames)[0]


@pytest.fixture
def ardour(tmp_path: Path) -> Ardour:
    return Ardour(tmp_path)


def start_of_note(samples: Samples) -> Samples:
    return samples[np.flatnonzero(samples)[0] :][:COMPARED_FRAMES]


@pytest.mark.parametrize(
    ("bank_source", "program"), [(REAL_VAG, 0), (None, 80)], ids=["VAG", "factory"]
)
def test_reopening_changes_neither_volume_nor_pedal_nor_program(
    ardour: Ardour, bank_source: Path | None, program: int
) -> None:
    params = {"program_1": {"i32": program}, "tuning": {"f32": 33.0}, **NO_REVERB}
    saved = preset(ardour.preset_path("Spume"), bank_source, params)
    reference = Pedalboard()
    reference.load_preset(saved)
    expected = start_of_note(reference.play(60, 1)[0])

    new = ardour.record("Spume")
    saved.unlink()
    for take in [new, ardour.record()]:
        assert np.array_equal(start_of_note(take), expected)
        assert not take[-10000:].any()


def test_the_effect_reopens_with_the_sound_that_pedalboard_restores(
    ardour: Ardour, tmp_path: Path
) -> None:
    instrument = Pedalboard()
    effect, restored = Pedalboard(name="Spume Reverb"), Pedalboard(name="Spume Reverb")
    params = {"reverb_mode": {"i32": 9}, "reverb_size": {"f32": 150.0}, "wet": {"f32": 0.0}}
    effect.load_preset(preset(ardour.preset_path("Spume Reverb"), None, params, EFFECT_ID))
    instrument.load_preset(preset(ardour.preset_path("Spume"), REAL_VAG, NO_REVERB))
    dry = instrument.play(60, 1)
    as_inserted = restored.plugin(dry, 44100)
    effect.save(tmp_path / "state")
    restored.restore(tmp_path / "state")
    # The reverb runs at half the rate, and Ardour's note may fall on an even frame or an odd one.
    wet = [restored.plugin(np.pad(dry, [(0, 0), (late, 0)]), 44100) for late in [0, 1]]
    assert not np.array_equal(wet[0], as_inserted)

    for take in [ardour.record("Spume", "Spume Reverb"), ardour.record()]:
        assert any(np.array_equal(start_of_note(take), start_of_note(each[0])) for each in wet)
