import subprocess
from pathlib import Path

import numpy as np
import pytest

from rig import (
    NO_REVERB,
    REAL_VAG,
    SINE_HZ,
    DawDreamer,
    Host,
    Pedalboard,
    cents_above,
    preset,
    sine_vag,
)

pytestmark = pytest.mark.parametrize("host", [Pedalboard, DawDreamer])


def test_it_sounds_when_first_inserted(host: Host) -> None:
    audio = host(48000).play(60, 0.5)
    assert audio.shape == (2, 24000)
    assert 0.01 < np.abs(audio).max() < 1


@pytest.mark.parametrize("rate_hz", [44100, 48000])
def test_a_note_is_in_tune(host: Host, rate_hz: int, tmp_path: Path) -> None:
    plugin = host(rate_hz)
    plugin.load_preset(preset(tmp_path / "sine.vstpreset", sine_vag(tmp_path), NO_REVERB))
    for key in [60, 67]:
        tone = plugin.play(key, 1)[0, rate_hz // 4 : -rate_hz // 4]
        assert cents_above(SINE_HZ, tone, rate_hz) == pytest.approx(100 * (key - 60), abs=1)


def test_a_project_reopens_with_its_sound_when_the_files_are_gone(
    host: Host, tmp_path: Path
) -> None:
    vag = sine_vag(tmp_path)
    first = host(48000)
    params = {"tuning": {"f32": 33.0}, **NO_REVERB}
    first.load_preset(preset(tmp_path / "sine.vstpreset", vag, params))
    sound = first.play(60, 0.5)
    assert cents_above(SINE_HZ, sound[0, 1000:-1000], 48000) == pytest.approx(33, abs=1)
    for file in tmp_path.iterdir():
        file.unlink()
    first.save(tmp_path / "project")

    second = host(48000)
    assert not np.array_equal(second.play(60, 0.5), sound)
    second.restore(tmp_path / "project")
    assert np.array_equal(second.play(60, 0.5), sound)


def test_a_real_vag_plays_as_ffmpeg_decodes_it(host: Host, tmp_path: Path) -> None:
    decode = ["ffmpeg", "-v", "error", "-i", REAL_VAG, "-t", "2", "-ar", "44100"]
    decode += ["-f", "f32le", "-"]
    source = np.frombuffer(subprocess.check_output(decode), np.float32)[:80000]
    plugin = host()
    plugin.load_preset(preset(tmp_path / "real.vstpreset", REAL_VAG, NO_REVERB))
    played = plugin.play(60, 2)[0]
    likeness = [np.corrcoef(source, played[late:][: len(source)])[0, 1] for late in range(64)]
    assert max(likeness) > 0.95
