"""Travis CI and AppVeyor, which both list the legs that may fail apart from the matrix."""

from collections.abc import Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import Bypass, BypassKind, CiJob, CiStep, Dialect, FileLine
from checks.ci.runs.services.matrix import MOST_LEGS, Leg, crossed, fits, variant_of
from checks.ci.runs.shell.words import split

_AXES = ("os", "arch", "python", "node_js", "rvm", "ruby", "gemfile", "go", "rust", "jdk", "php", "dotnet", "env")
_PHASES = ("before_install", "install", "before_script", "script", "after_success", "after_script")
_DEFAULT_SCRIPTS = {
    "node_js": "npm test",
    "ruby": "rake",
    "go": "go test ./...",
    "rust": "cargo test",
    "php": "phpunit",
    "java": "mvn test",
}


def travis_jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    root = side.values(path)
    matrix = Setting(root["matrix"].keyed | root["jobs"].keyed)
    env = root["env"]
    listed = {
        **root.keyed,
        "env": (env["matrix"] or env["jobs"]) if env.keyed.keys() & {"global", "matrix", "jobs"} else env,
    }
    axes = {key: listed[key].items for key in _AXES if key in listed and listed[key].items}
    legs = crossed(axes) if root and (not matrix["include"] or any(len(each) > 1 for each in axes.values())) else []
    legs = [leg for leg in legs if not any(entry.keyed and fits(leg, entry.keyed) for entry in matrix["exclude"].items)]
    first = {key: values[0] for key, values in axes.items()}
    for leg in legs + [first | entry.keyed for entry in matrix["include"].items[:MOST_LEGS]]:
        job = Setting(root.keyed | leg)
        bypasses = _allowed(matrix, leg, path)
        if job["if"].is_false or job["if"].text.replace(" ", "") in ("type=cron", "type=api"):
            bypasses += (Bypass(BypassKind.LATE, f"if: {job['if'].text}", FileLine(path, job["if"].line)),)
        variables = _assigned(env["global"]) | _assigned(Setting(leg)["env"])
        language = job["language"].text or "ruby"  # Travis's default
        default = Setting(_DEFAULT_SCRIPTS.get(language, ""), (root["language"] or root["rvm"]).line)
        steps = []
        for phase in _PHASES:
            for line in (job[phase] or (default if phase == "script" else Setting())).items:
                step = CiStep(line.text, FileLine(path, line.line), variables=variables, bypasses=bypasses)
                steps.append(step.bypassed(BypassKind.FORGIVEN, phase) if phase.startswith("after") else step)
        identity = {key: Setting(" ".join(v.text for v in leg[key].items)) for key in (*_AXES, "stage") if key in leg}
        yield CiJob(variant_of(path, "build", identity, job["os"].text), tuple(steps))


def appveyor_jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    root = side.values(path)
    for leg in [entry.keyed for entry in root["environment"]["matrix"].items[:MOST_LEGS]] or [{}]:
        variables = root["environment"].texts | root["environment"]["global"].texts | Setting(leg).texts
        bypasses = _allowed(root["matrix"], leg, path)
        steps = []
        for phase in ("install", "build_script", "before_test", "test_script", "after_test"):
            off = phase == "test_script" and root["test"].is_false
            never = (Bypass(BypassKind.NEVER, "test: off", FileLine(path, root["test"].line)),) if off else ()
            for line in root[phase].items:
                script = line["ps"] or line["pwsh"] or line["cmd"] or line["sh"] or line
                # Each line of a cmd block is a command of its own.
                pieces = [script.text] if line.keyed and not line["cmd"] else script.text.split("\n")
                dialect = Dialect.PLAIN if line["sh"] else Dialect.POWERSHELL
                for row, piece in enumerate(pieces):
                    steps.append(
                        CiStep(piece, FileLine(path, script.line + row), dialect, "", variables, bypasses + never)
                    )
        yield CiJob(variant_of(path, "build", leg, "windows"), tuple(steps))


def _allowed(matrix: Setting, leg: Leg, path: str) -> tuple[Bypass, ...]:
    entries = (entry for entry in matrix["allow_failures"].items if entry.keyed and fits(leg, entry.keyed))
    return tuple(Bypass(BypassKind.FORGIVEN, "allow_failures", FileLine(path, entry.line)) for entry in entries)


def _assigned(env: Setting) -> dict[str, str]:
    variables: dict[str, str] = {}
    for item in env.items:
        variables |= item.texts | dict(word.split("=", 1) for word in split(item.text, variables) if "=" in word)
    return variables
