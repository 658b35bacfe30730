import polars as pl
import pytest

from recon import InputError
from recon.loaders.truth import read_truth

KNOWN = pl.Series(["urn:a", "urn:b", "urn:c"])


def read(tmp_path, text):
    (tmp_path / "truth.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return sorted(read_truth(tmp_path / "truth.csv", KNOWN).rows())


@pytest.mark.parametrize(
    "text",
    [
        "observation,person\nurn:a,1\nurn:b,1\n",
        "\ufeffObservation;Person\r\nurn:a;1\r\n\r\n;\r\nurn:b;1\r\n",
        "Known identities\n\nperson\tobservation\n1\t<urn:a>\n1\t<urn:b>",
        "urn:a, 1\nurn:b, 1\n",
        "observation,note,person\nurn:a,sure,1\nurn:b,,1\nurn:c,unjudged,\n",
    ],
)
def test_a_truth_reads_however_it_was_saved(tmp_path, text):
    assert read(tmp_path, text) == [("urn:a", "1"), ("urn:b", "1")]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "names no observation"),
        ("urn:x,1\n", "names no observation"),
        ("urn:a,1\nurn:a,2\n", "more than one person"),
        ("urn:a,1,2\n", "one column of persons"),
        (b"urn:a,Andr\xe9\n", "UTF-8"),
    ],
)
def test_a_bad_truth_is_refused(tmp_path, text, reason):
    with pytest.raises(InputError, match=reason):
        read(tmp_path, text)
