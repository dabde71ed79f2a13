"""`truegreen init`: write a repository's first files. It overwrites nothing."""

import argparse
import os
import re
from collections.abc import Iterator
from pathlib import Path

from bot.cli.init import files
from bot.cli.init.detect import detect_plans, detect_runner
from bot.cli.inputs import add_repo
from bot.cli.output import write
from checks.core.config.model import CONFIG_PATH
from checks.core.errors import CannotRun
from checks.core.git.local import open_checkout

WORKFLOW_PATH = ".github/workflows/truegreen.yml"
PROVE_WORKFLOW_PATH = f".github/workflows/{files.PROVE_WORKFLOW}"
TEMPLATE_PATH = ".github/pull_request_template.md"

_ACTION = re.compile(r"[\w.-]+/[\w./-]+@[\w./-]+", re.ASCII)


def arguments(parser: argparse.ArgumentParser) -> None:
    add_repo(parser)
    parser.add_argument(
        "--workflow",
        metavar="OWNER/REPO@REF",
        type=_action,
        help=f"also write {WORKFLOW_PATH}, which uses the Action from this copy of truegreen's repository",
    )
    parser.add_argument(
        "--prove",
        metavar="OWNER/REPO@REF",
        type=_action,
        help=f"also write {PROVE_WORKFLOW_PATH}, which installs this copy and runs `truegreen prove`",
    )
    parser.add_argument("--template", action="store_true", help="also write a pull request template with a Run Report")


def run(options: argparse.Namespace) -> int:
    repository, work_tree = open_checkout(options.repo)
    if work_tree is None:
        raise CannotRun("There is no work tree here to write to. Run `truegreen init` in a clone.")
    root = Path(work_tree)
    listing = repository.git("-C", work_tree, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    paths = set(os.fsdecode(listing).split("\0"))
    plans, command = detect_plans(paths), detect_runner(root, paths)

    wanted = {CONFIG_PATH: files.configuration(plans, bool(options.prove))}
    if options.prove:
        if command is None:
            raise CannotRun(
                "No known test runner is set up at the top of this repository. Adapt the job in docs/prove.md."
            )
        wanted[PROVE_WORKFLOW_PATH] = files.prove_workflow(options.prove, command)
    if options.workflow:
        wanted[WORKFLOW_PATH] = files.workflow(options.workflow)
    if options.template:
        wanted[next(_templates(root), TEMPLATE_PATH)] = files.pull_request_template()

    written = []
    for name, text in wanted.items():
        if not _create(root, name, text):
            write(f"Left {name} alone: it exists.\n")
            continue
        written.append(name)
        write(f"Wrote {name}\n")
        if name == CONFIG_PATH:
            write("".join(f"  plans: {pattern}\n" for pattern in plans))
    if CONFIG_PATH in written:
        write(f"\nTo see what it would have blocked: truegreen replay --config {os.path.relpath(root / CONFIG_PATH)}\n")
    if written:
        write("It takes effect once it has merged into the default branch.\n")
    if PROVE_WORKFLOW_PATH in written and CONFIG_PATH not in written:
        write(f"For the App to show what that job finds, add {files.PROVE_WORKFLOW} to `results.workflows`.\n")
    if command:
        write(f"\nTo run the tests both ways, with {command.runner}:\n  truegreen prove {' '.join(command.options)}\n")
    return 0


def _create(root: Path, name: str, text: str) -> bool:
    path = root / name
    if not path.parent.resolve().is_relative_to(root):
        raise CannotRun(f"{path.parent} is a link out of the repository. Make it a folder, then run this again.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(text.encode())
    except FileExistsError:
        return False
    return True


def _templates(root: Path) -> Iterator[str]:
    """The pull request templates that exist, wherever GitHub looks for one. A new one would hide them."""
    for folder in (root / ".github", root, root / "docs"):
        for path in sorted(folder.iterdir()) if folder.is_dir() else []:
            if path.stem.lower() == "pull_request_template" and path.is_file():
                yield path.relative_to(root).as_posix()


def _action(text: str) -> str:
    if not _ACTION.fullmatch(text):
        raise argparse.ArgumentTypeError(
            f"{text!r} is no reference to an Action. Name the repository on GitHub that holds truegreen, "
            "and a commit or tag of it, as in your-org/truegreen@v0.1.0"
        )
    return text
