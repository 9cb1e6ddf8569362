"""Bytes become the text that was saved."""

import pytest

from finite_spaces.readers.text import decode

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "latin-1"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["from,to\nBâle,Zürich\n", "0,1\n1,0\n", "1,2\n" * 60_000 + "é,è\n"], ids=len)
def test_round_trip(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("text", ["BMI,age\n1,2\n", "MZ,é\n", "a,b\n\x1a", ""])
def test_text_that_begins_or_ends_like_a_binary_file(text):
    assert decode(text.encode()) == text


def test_xml_declares_its_encoding():
    text = '<?xml version="1.0" encoding="iso-8859-2"?><a>Łódź</a>'
    assert decode(text.encode("iso-8859-2")) == text
