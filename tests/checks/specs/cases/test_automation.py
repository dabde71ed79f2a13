import pytest

from checks.core.cases import SourceUnavailable
from checks.specs.cases.automation import Automation, read_automation


def test_unknown_keys_of_the_repositorys_file_are_no_error():
    text = b"tms:\n  adapter: Zephyr_Scale\n  cases_dir: ../tasks/\n  note: two\n    lines\nintake: {a: [1]}\n"
    assert read_automation(text) == Automation("zephyr-scale", cases_dir="tasks")
    assert read_automation(b"framework: {name: playwright}\n") == Automation()
    assert read_automation(b"tms: {run_id: 7, record_on_merge: true}") == Automation(run_id="7", record_on_merge=True)
    for broken in (b"tms: [", b"tms: xray", b"- tms"):
        with pytest.raises(SourceUnavailable, match=r"test-automation\.yaml"):
            read_automation(broken)
