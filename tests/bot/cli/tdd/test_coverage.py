import pytest

from bot.cli.tdd.coverage import parse_coverage
from checks.tdd.runs import Share


@pytest.mark.parametrize(
    "report",
    [
        "TN:\r\nSF:a.js\r\nLF:4\r\nLH:3\r\nBRF:2\r\nBRH:1\r\nend_of_record\r\n",
        "SF:a\nDA:1,0\nDA:2,0\nBRDA:1,0,0,-\nBRDA:1,0,jump, or not,2\nend_of_record\n"
        "SF:a\nDA:1,5,abc\nend_of_record\nSF:b\nDA:1,1\nDA:2,1\nend_of_record\n",
        '<?xml version="1.0"?><coverage lines-valid="4" lines-covered="3" branches-valid="2" branches-covered="1"/>',
        '<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report><package>'
        '<counter type="LINE" missed="9" covered="9"/></package><counter type="BRANCH" missed="1" covered="1"/>'
        '<counter type="LINE" missed="1" covered="3"/></report>',
        '\ufeff{"totals": {"covered_lines": 3, "num_statements": 4, "covered_branches": 1, "num_branches": 2}}',
    ],
)
def test_each_format(report):
    assert parse_coverage(report.encode()) == ((3, 4), (1, 2))


def test_cobertura_with_rates_alone():
    assert tuple(map(str, parse_coverage(b'<coverage line-rate="0.95" branch-rate="1"/>'))) == ("95%", "100%")


@pytest.mark.parametrize(
    "report", [b"", b"\xff\x00", b"{}", b"<html/>", b"<a", b"DA:1", b"LF:1\nLH:2", b'{"totals": 1}']
)
def test_anything_else_is_no_coverage(report):
    assert parse_coverage(report) is None


def test_a_share_under_its_floor_never_shows_as_the_floor():
    assert str(Share(9499, 10000)) == "94.9%"
