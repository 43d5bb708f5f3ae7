import numpy as np
import pytest
from pedalboard import VST3Plugin

from rig import SHARED, Pedalboard, Samples


def effect(rate_hz: int, **typed: str) -> VST3Plugin:
    plugin = Pedalboard(rate_hz, "Spume Reverb").plugin
    for name, text in typed.items():
        type_into(plugin, name, text)
    return plugin


def type_into(plugin: VST3Plugin, name: str, text: str) -> None:
    # pedalboard's own attributes know only a thousand of a register's values.
    parameter = next(each for each in plugin._parameters if each.name == name)
    parameter.raw_value = parameter.get_raw_value_for_text(text)


def noise(frames: int) -> Samples:
    return np.random.default_rng(1).integers(-8000, 8000, (2, frames)).astype(np.float32) / 32768


def test_hall_equals_the_model_of_the_chip(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.syspath_prepend(SHARED / "chip")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    import spu_model

    model = spu_model.Reverb()
    words = spu_model.TABLES["reverb_presets"]["hall"]["registers"].split()
    model.registers = dict(zip(model.registers, [int(word, 16) for word in words], strict=True))
    burst = np.pad(noise(500), [(0, 0), (0, 30000)])
    frames = (burst.T * 32768).astype(int).tolist()
    wet = np.array([model.frame(clock, frame, True) for clock, frame in enumerate(frames)]).T
    expected = (wet * 0x7FFF >> 15) / 32768

    heard = effect(44100, Mode="Hall", Dry="Off", Wet="0 dB")(burst, 44100, buffer_size=100)
    assert np.abs(expected).max() > 0.02
    assert np.array_equal(heard, expected)


@pytest.mark.parametrize("channels", [1, 2])
def test_the_dry_signal_nulls_at_48_khz(channels: int) -> None:
    signal = noise(10000)[:channels] * np.float32(np.pi)
    plugin = effect(48000, Wet="Off")
    # The host takes the reported latency away.
    assert np.array_equal(plugin(signal, 48000), signal)
    assert 0 < plugin.reported_latency_samples <= 0.0024 * 48000


def test_automating_vwall_changes_the_tail() -> None:
    def tail(wall: str) -> tuple[Samples, float]:
        plugin = effect(48000, Mode="Hall", Dry="Off", Wet="0 dB")
        early = plugin(np.pad(noise(2000), [(0, 0), (0, 10000)]), 48000, reset=False)
        type_into(plugin, "vWALL", wall)
        late = plugin(np.zeros((2, 96000), np.float32), 48000, reset=False)
        return early, np.sqrt(np.mean(late[:, -24000:] ** 2))

    (early, own), (same_early, longer) = tail("C000h"), tail("8800h")
    assert np.array_equal(early, same_early)
    assert longer > 10 * own > 0
