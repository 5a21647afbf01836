import json
import os
from pathlib import Path

import pytest
from PIL import Image

pytestmark = pytest.mark.usefixtures("with_photos")


def test_only_sure_matches_are_printed_unless_all_are_asked_for(lookalike, photo_of):
    assert lookalike("search", "a", "cat").lines == [str(photo_of["cat"])]
    reply = lookalike("search", "a cat", "--all", "--limit", 4, "--json").json
    scores = [result["score"] for result in reply["results"]]
    assert (len(scores), reply["sure"], scores) == (4, 1, sorted(scores, reverse=True))
    assert reply["results"][0]["why"] == "similar subject"
    assert reply["ms"] > 0


def test_no_sure_match_is_no_failure_and_points_at_all(lookalike):
    outcome = lookalike("search", "penguin")
    assert (outcome.status, outcome.out) == (0, b"")
    assert "--all" in outcome.err


def test_a_word_to_leave_out_needs_no_quotes(lookalike, photo_of):
    lines = lookalike("search", "animal -cat", "--all").lines
    assert lines
    assert str(photo_of["cat"]) not in lines
    assert lookalike("search", "-cat", "--all", "animal").lines == lines


def test_filters_alone_list_by_date_in_either_order(lookalike, indexed, photo_of):
    for year, subject in enumerate(["rocket", "cat", "coins"], 2001):
        dated = "UPDATE items SET taken = ? WHERE id = (SELECT item FROM files WHERE path = ?)"
        indexed.catalogue.db.execute(dated, (f"{year}-01-01T12:00:00", os.fsencode(photo_of[subject])))
    newest = [str(photo_of[subject]) for subject in ("coins", "cat", "rocket")]
    assert lookalike("search", "..2003").lines == newest
    assert lookalike("search", "..2003", "--sort", "oldest").lines == newest[::-1]


def test_a_box_is_found_where_it_lies(lookalike, photo_of):
    with Image.open(photo_of["motorcycle"]) as photo:
        sheet = Image.new("RGB", (1000, 800), "white")
        sheet.paste(photo, (200, 100))
        sheet.save("sheet.png")
        size = photo.size
    best = lookalike("search", "--like", "sheet.png", "--box", "350,250,400,250", "--json").json["results"][0]
    assert (best["path"], best["width"], best["height"]) == (str(photo_of["motorcycle"]), *size)
    assert best["box"] == pytest.approx([150, 150, 400, 250], abs=60)


def test_a_saved_search_gives_the_same_answer(lookalike, photo_of):
    first = lookalike("search", "--like", photo_of["coins"], "--match", "subject", "--all", "--save", "money")
    assert lookalike("search", "--saved", "money", "--all").lines == first.lines != []
    [listed] = lookalike("saved", "--json").json["saved"]
    assert (listed["name"], listed["like"][0]["path"]) == ("money", str(photo_of["coins"]))
    assert lookalike("saved", "delete", "money", "--json").json == {"saved": []}


def test_a_taught_concept_is_found_by_its_name(lookalike, photo_of):
    taught = lookalike("concepts", "teach", "Zorp", photo_of["rocket"], "--wrong", photo_of["page"], "--json")
    assert taught.json == {"concepts": [{"name": "Zorp", "right": 1, "wrong": 1}]}
    assert lookalike("search", "zorp").lines[0] == str(photo_of["rocket"])
    assert lookalike("concepts", "forget", "Zorp", "--json").json == {"concepts": []}


def test_a_concept_is_taught_with_boxes_and_names_its_unsure_photos(lookalike, photo_of):
    assert lookalike("concepts", "teach", "Zorp", photo_of["cat"], "--box", "60,0,340,300").status == 0
    assert lookalike("search", "zorp", "--json").json["results"][0]["box"] == [60, 0, 340, 300]
    assert str(photo_of["cat"]) not in lookalike("concepts", "unsure", "zorp", "--json").json["photos"]
    assert "no taught concept" in lookalike("concepts", "unsure", "Blip").err
    two = photo_of["cat"], photo_of["page"]
    assert "one --box for each" in lookalike("concepts", "teach", "Zorp", *two, "--box", "1,1,9,9").err


def test_a_batch_answers_every_line_in_order_despite_bad_ones(lookalike, photo_of):
    example = json.dumps(str(photo_of["coins"]))
    lines = {
        '{"text": "a cat", "id": 7}': "cat",
        "a cat": "not JSON",
        '["a cat"]': "JSON object",
        '{"txt": "a cat"}': "JSON object",
        '{"text": 5}': "a string",
        '{"text": "2019-13"}': "no month 13",
        '{"like": ["gone.jpg"]}': "gone.jpg",
        '{"like": [3]}': "list of paths",
        '{"like": ["\\ud800"]}': "list of paths",
        f'{{"like": [{example}], "box": [1, 2, NaN, 4]}}': "four numbers",
        '{"text": "a", "match": "smell"}': "overall",
        "[" * 100_000: "not JSON",
        f'{{"text": null, "like": [{example}], "box": null}}': "coins",
    }
    Path("queries").write_text("\n\n".join(lines), encoding="utf-8")
    outcome = lookalike("search", "--batch", "queries", "--all", "--limit", 2)
    assert outcome.status == 1
    assert "“id” is not part of a query" in outcome.err
    for reply, expected in zip(map(json.loads, outcome.lines), lines.values(), strict=True):
        if expected in photo_of:
            assert (len(reply["results"]), reply["results"][0]["path"]) == (2, str(photo_of[expected]))
        else:
            assert reply["results"] == []
            assert expected in reply["error"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_batch_is_read_as_windows_saves_it(lookalike, photo_of, encoding):
    Path("queries").write_text('{"text": "\\"ÍMG_1001\\""}\n' * 2, encoding=encoding, newline="\r\n")
    outcome = lookalike("search", "--batch", "queries")
    assert outcome.status == 0
    assert [json.loads(line)["results"][0]["path"] for line in outcome.lines] == [str(photo_of["cat"])] * 2


def test_search_says_what_it_understood_and_what_emptied_it(lookalike, with_photos):
    answer = lookalike("search", "photos of a cat in 1999", "--json").json
    assert (answer["conditions"], answer["description"]) == (["1999"], "cat")
    assert answer["emptied_by"] == {"label": "1999", "text": "photos of a cat", "sure": 1}
    said = lookalike("search", "photos of a cat in 1999").err
    assert "“1999” leaves no photos" in said and "lookalike search 'photos of a cat'" in said
    assert lookalike("search", "cat in June").err == ""
