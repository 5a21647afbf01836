from core.engine import Engine


def test_unsupported_pictures_are_counted_and_listed(lookalike, tmp_path, models):
    (folder := tmp_path / "drawings").mkdir()
    (drawing := folder / "logo.eps").write_text("%!PS")
    library = ("--library", str(tmp_path / "own"))
    assert lookalike(*library, "unsupported").lines == []
    with Engine(tmp_path / "own", models) as engine:
        engine.folders.add(folder)
        engine.indexer.run(workers=1)
    assert "Unsupported  1" in lookalike(*library, "status").lines
    assert lookalike(*library, "status", "--json").json["unsupported"] == 1
    assert lookalike(*library, "unsupported").lines == [str(drawing)]
    assert lookalike(*library, "unsupported", "--json").json == {"paths": [str(drawing)]}
