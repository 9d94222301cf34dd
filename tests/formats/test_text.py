import locale
from math import inf, isnan

import pytest

from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.json_text import read_json
from yeadon_addon.formats.text import MAX_LINE_LENGTH, read_lines, read_text


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(tmp_path, encoding, end):
    lines = ["name: Zoë", *["padding"] * 1000, "90°"]
    (tmp_path / "a").write_bytes(end.join(lines).encode(encoding))
    assert list(read_lines(tmp_path / "a")) == lines
    assert read_text(tmp_path / "a") == "\n".join(lines)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["name: 井上\nLs0p: 37.9″\n", '{"name": "Łucja", "tilt": −20}'])
def test_utf_16_without_its_mark_keeps_every_character(tmp_path, encoding, text):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize(
    ("code_page", "text"),
    [
        ("cp1252", "tilt: 90 # Müller\n"),
        ("cp1252", "µ"),
        ("cp1252", "Šárka||||||\n" + "Ls0p|1.01618|||||\n" * 50),
        ("cp1250", "name: Łukasz"),
        ("cp1251", "name: Иван"),
        ("cp874", "name: สมชาย"),
        ("cp932", "name: 山田"),
        ("cp936", "name: 张伟"),
    ],
    ids=range(8),
)
@pytest.mark.parametrize("padding", [b"", b"\x1a", bytes(101)], ids=["none", "dos", "zeros"])
def test_short_texts_on_windows(tmp_path, monkeypatch, code_page, text, padding):
    monkeypatch.setattr(locale, "getencoding", lambda: code_page)
    for encoding in code_page, "utf-8", "utf-16":
        (tmp_path / "a").write_bytes(text.encode(encoding) + padding)
        assert read_text(tmp_path / "a").rstrip("\ufffd") == text  # half a character of UTF-16


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("1,2\n" * 500_000 + "Zoë", "cp1252"), ("山田,e\n" * 200_000, "utf-8")],
    ids=["late", "throughout"],
)
def test_accents_in_a_large_file(tmp_path, text, encoding):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert list(read_lines(tmp_path / "a")) == text.splitlines()


def test_a_remark_in_an_unknown_encoding_spares_the_values(tmp_path):
    (tmp_path / "a").write_bytes("\ufefftilt: 1\n".encode() + "# Françoise".encode("mac_roman"))
    assert next(read_lines(tmp_path / "a")) == "tilt: 1"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"%PDF-1.7", "a PDF"),
        (b"\xd0\xcf\x11\xe0", "old or password-protected"),
        (b"x" * (MAX_LINE_LENGTH + 1), "Line 1 .* limit"),
        (b"\n" * 2_000_001, "too large"),
    ],
    ids=["pdf", "xls", "line", "size"],
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(YeadonError, match=cause):
        next(read_lines(tmp_path / "a", limit=2_000_000))


def test_what_is_no_file(tmp_path):
    for path in tmp_path, tmp_path / "absent", "a\0b", "x" * 5000:
        with pytest.raises(YeadonError, match="Cannot read"):
            read_text(path)


def test_json_as_edited_keeps_its_lines_and_repeats(tmp_path):
    (tmp_path / "a").write_text('// a\n{"a": "// ,}", /* b\n*/ "b": {"c": [1,],},\n"a": 2, // c\n}')
    document = read_json(tmp_path / "a")
    assert document.members == [("a", "// ,}", 2), ("b", {"c": [1]}, 3), ("a", 2, 4)]
    assert document["b"].members == [("c", [1], 3)]


def test_json_in_a_code_fence_with_numbers_beyond_the_standard(tmp_path):
    text = f'```json\n/* é\né */ {{"a:": "```", # c\n"b": NaN, "c": {"9" * 5000}}}\n```'
    (tmp_path / "a").write_text(text, encoding="utf-8")
    a, b, c = read_json(tmp_path / "a").members
    assert (a, c) == (("a:", "```", 3), ("c", inf, 4))
    assert isnan(b.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 10**5, "nested"),
        ("[" * 33 + "]" * 33, "nested"),
        ('/*\n*/{\n"a" 1}', "line 3"),
        ('{"a": 1.2', "line 1"),
        ('{"a": 1,2}', "line 1"),
        ('{"a": 1/**/2}', "line 1"),
        ('{"a": 1/2}', "slash"),
    ],
    ids=["deep", "limit", "broken", "cut short", "decimal comma", "split number", "fraction"],
)
def test_bad_json(tmp_path, text, cause):
    (tmp_path / "a").write_text(text)
    with pytest.raises(YeadonError, match=cause):
        read_json(tmp_path / "a")
