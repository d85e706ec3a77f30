import json
import shutil

from weasel.util import load_project_config


def test_the_project_fills_its_table(repository, run_line, tmp_path, monkeypatch, capsys):
    made = shutil.ignore_patterns("corpus", "training", "scores.json", "project.lock")
    for name in ("projects", "configs"):
        shutil.copytree(repository / name, tmp_path / name, ignore=made)
    monkeypatch.chdir(folder := tmp_path / "projects/mention_pair")
    monkeypatch.syspath_prepend(folder / "scripts")
    monkeypatch.setenv("KOREF_CORPORA", str(repository / "assets/samples"))
    project = load_project_config(folder, overrides={"vars.folds": 2, "vars.pointer_steps": 2})
    for command in project["commands"]:
        for line in command["script"]:
            run_line(line)
    rows = json.loads((folder / "scores.json").read_text())["rows"]
    assert len({(row["corpus"], row["mentions"], row["model"]) for row in rows}) == 8
    assert "| KoCoNovel | predicted | SVM |" in capsys.readouterr().out
