import signal
import sys
from pathlib import Path

import pytest

from seedner.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that has documents, seeds and their model; returns status and output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    Path("docs").mkdir()
    Path("docs/a.txt").write_bytes("Memo\r\nNorvale opened a café in Kelmora.".encode())
    Path("docs/b.html").write_text("<p>Tessaly</p><p>Norvale</p>")
    Path("seeds.csv").write_text("name,label,id\nNorvale,ORG,N1\nNowhere,ORG,\nKelmora,LOC,\nZelofax,DRUG,\n")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["seedner", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    run.learning = run("learn docs --seeds seeds.csv --out model --method match")
    return run
