"""Whether `check --results` grows no faster than its results: 100,000 of them against 10,000.

    python benchmarks/results.py

Each side has that many results, a hundred to a test file. In the second shape, half of the tests stop running, so that
every file is parsed. It exits 1 if processor time or peak memory grows more than twelvefold.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIZES = (10_000, 100_000)
TESTS_IN_FILE = 100
MOST_GROWTH = 12
SHAPES = {"one test stops": lambda file, test: (file, test) == (0, 0), "half stop": lambda file, test: test % 2}


def build(folder: Path, size: int) -> None:
    (folder / "tests").mkdir()
    text = "".join(f"def test_{test}():\n    assert fare({test}) == 0\n" for test in range(TESTS_IN_FILE))
    for file in range(size // TESTS_IN_FILE):
        (folder / f"tests/test_part{file}.py").write_text(f"from part{file} import fare\n{text}")
    git = ["git", "-C", folder, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run([*git, "init", "--quiet"], check=True)
    for plugin in ("house-plugin==1", "house-plugin==2"):
        (folder / "requirements.txt").write_text(plugin)
        subprocess.run([*git, "add", "--all"], check=True)
        subprocess.run([*git, "commit", "--quiet", "--message", plugin], check=True)


def write_results(path: Path, size: int, is_skipped) -> None:
    with path.open("w") as out:
        out.write("<testsuite>\n")
        for file, test in (divmod(number, TESTS_IN_FILE) for number in range(size)):
            inside = '<skipped message="no licence"/>' if is_skipped(file, test) else ""
            out.write(
                f'<testcase classname="tests.test_part{file}" name="test_{test}" time="0.01">{inside}</testcase>\n'
            )
        out.write("</testsuite>\n")


def measure(folder: Path) -> tuple[float, float]:
    """Processor seconds and peak MiB of one check."""
    command = [sys.executable, "-P", "-m", "bot", "check", "--base", "HEAD^", "--head", "HEAD", "--format", "json"]
    command += ["--results", "head.xml", "--base-results", "base.xml"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        findings = json.load(process.stdout)["findings"]
        usage = os.wait4(process.pid, 0)[2]
    assert {finding["rule"] for finding in findings} == {"results.test-stopped"}
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> int:
    measured = {shape: [] for shape in SHAPES}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as name:
            build(folder := Path(name), size)
            write_results(folder / "base.xml", size, lambda file, test: False)
            for shape, is_skipped in SHAPES.items():
                write_results(folder / "head.xml", size, is_skipped)
                measured[shape].append(measure(folder))
    growths = []
    for shape, ((few_seconds, few_mib), (seconds, mib)) in measured.items():
        growths += [seconds / few_seconds, mib / few_mib]
        print(f"{shape}: {few_seconds:.1f} s to {seconds:.1f} s, {seconds / few_seconds:.1f} times;", end=" ")
        print(f"{few_mib:.0f} MiB to {mib:.0f} MiB, {mib / few_mib:.1f} times")
    return int(max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
