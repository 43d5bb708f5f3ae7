import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pedalboard.io import AudioFile

from rig import BUNDLED, spume

LINK = re.compile(r"\]\(([^):#]+)[)#]")


def test_the_program_renders_the_packaged_song(tmp_path: Path) -> None:
    spume("render", BUNDLED / "presets/demo.mid", "-o", tmp_path / "demo.wav")
    with AudioFile(str(tmp_path / "demo.wav")) as file:
        assert np.abs(file.read(file.frames)).max() > 0.05


def test_the_manual_is_whole() -> None:
    pages = [BUNDLED / "README.md", *BUNDLED.glob("docs/*.md")]
    assert BUNDLED / "docs/installing.md" in pages
    links = [(page, link) for page in pages for link in LINK.findall(page.read_text())]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_licences_are_of_what_is_linked() -> None:
    assert "MIT" in (BUNDLED / "LICENSE").read_text()
    notices = (BUNDLED / "THIRD-PARTY-LICENSES.txt").read_text()
    for words in ["nice-plug v", "vst3 v", "egui v", "Apache License", "Mozilla Public"]:
        assert words in notices
    for font in ["The Inter Project Authors", "OPEN FONT LICENSE", "UBUNTU FONT", "Source Foundry"]:
        assert font in notices
    assert "clack-host" not in notices


@pytest.mark.skipif(not shutil.which("clap-validator"), reason="clap-validator is not on the PATH")
def test_clap_validator_finds_no_failure() -> None:
    subprocess.run(["clap-validator", "validate", BUNDLED / "Spume.clap"], check=True, timeout=900)
