import json


def test_json_reads_a_board():
    assert json.loads('{"board": ["Z", "Z"]}')["board"] == ["Z", "Z"]
