"""Tests that a run leaves out by name, by tag, by project, or by a feature that is no longer switched on."""

from collections.abc import Iterator

from checks.ci.model import DECLARED_PROJECT, PICKED_PROJECT, CiRun, OptionEffect, RunOption, has_placeholder
from checks.ci.runs.runners.features import features_of, needs_feature
from checks.core.roles import Role
from checks.core.text import shortened
from checks.masking.ci.loss import RUN_THEM_AGAIN, CiLoss, Doubt
from checks.masking.ci.pairing import RunPair
from checks.masking.ci.selection import FileSelection


def filtered(whole: RunPair, selection: FileSelection) -> Iterator[CiLoss]:
    old, new = whole.old, whole.new
    files = selection.files(old)

    def same_tests(run: CiRun) -> bool:
        return run.name == old.name and (not files or not files.isdisjoint(selection.files(run)))

    pair = whole._replace(stand_ins=[(runs, list(filter(same_tests, earlier))) for runs, earlier in whole.stand_ins])
    pair = pair.among(same_tests).on_its_system() if new else pair.among(same_tests)
    if new:
        yield from _dropped_by_name(pair, new, selection)
        yield from _picked_fewer(pair, new, selection)
    elif pair.stand_ins and old.in_ci:
        yield from _left_to_nobody(pair, selection)
    if pair.stand_ins and (new or old.in_ci):
        yield from _features_off(pair, selection)


def _dropped_by_name(pair: RunPair, new: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    """A new `--deselect`, `-m "not slow"` or the like. It is clean only where it is seen to name no old test."""
    old = pair.old
    for option in new.having(OptionEffect.DROP):

        def takes(run: CiRun, name: str = option.value) -> bool:
            return name not in run.values(OptionEffect.DROP)

        if not takes(old) or pair.newly(takes):
            continue
        tests = selection.filtered_by(option, old)
        doubt = Doubt.OTHER_JOB if tests and any(map(takes, pair.on_same_ground().in_other_jobs())) else None
        if not old.values(OptionEffect.KEEP) <= new.values(OptionEffect.KEEP):
            doubt = doubt or Doubt.NOT_KNOWN  # the base picked other tests, and so may not have run these
        message = f"{old.words[0]} now leaves out the tests that match {option.value}: {shortened(option.written)}."
        loss = CiLoss(message, RUN_THEM_AGAIN, option.place, option.written, doubt, evidence=tuple(tests))
        if tests or selection.is_out_of_sight(option):
            yield loss
        elif not selection.files(old) and not has_placeholder(option.value):
            yield loss.doubted(Doubt.NOT_KNOWN)


def _left_to_nobody(pair: RunPair, selection: FileSelection) -> Iterator[CiLoss]:
    """A run such as `-m slow` is gone, and the rest still say `-m "not slow"`."""
    for option in pair.old.having(OptionEffect.KEEP):
        left_out = all(option.value in run.values(OptionEffect.DROP) for run in pair.others)
        if left_out and (tests := selection.filtered_by(option, pair.old)):
            message = f"CI no longer runs the tests picked by {option.written}, and every other job leaves them out."
            yield CiLoss(message, RUN_THEM_AGAIN, option.place, option.written, deleted=True, evidence=tuple(tests))


def _picks(run: CiRun) -> list[RunOption]:
    """The options that limit a run to some names, tags or browsers. `narrowed` judges projects that have files."""
    return [each for each in run.having(OptionEffect.KEEP) if not each.guessed and each not in run.picked_projects]


def _picked_fewer(pair: RunPair, new: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    """In each group of picks, a run may gain its first (`-k cart`), or lose one of several (`-k "cart or tax"`)."""
    old = pair.old
    if any(has_placeholder(option.value) for run in (old, new) for option in _picks(run)):
        return
    doubt = Doubt.OTHER_JOB if any(not _picks(run) for run in pair.in_other_jobs()) else None
    declared = {option.value for option in _picks(new) if option.group == DECLARED_PROJECT} - new.new_projects(old)
    for group in dict.fromkeys(option.group for option in _picks(new)):
        before, after = ({pick.value: pick for pick in _picks(run) if pick.group == group} for run in (old, new))
        if not before:
            yield from (loss.doubted(doubt) for loss in _first_picks(pair, new, list(after.values()), declared))
        for name in sorted(before.keys() - after.keys()) if after.keys() < before.keys() else ():
            yield from (loss.doubted(doubt) for loss in _lost_pick(pair, before[name], declared, selection))


def _first_picks(pair: RunPair, new: CiRun, picks: list[RunOption], declared: set[str]) -> Iterator[CiLoss]:
    """`declared` are the projects that the run had to choose from, where its settings are known."""
    old, first = pair.old, picks[0]
    of_projects = first.group == PICKED_PROJECT
    all_of_them = of_projects and bool(declared) and declared <= {pick.value for pick in picks}
    keys = [pick.key for pick in _picks(new)]
    rest_has_moved = pair.newly(lambda run: [pick.key for pick in _picks(run)] != keys)
    if first.group == DECLARED_PROJECT or all_of_them or rest_has_moved:
        return
    may_be_the_only_project = of_projects and not declared and not old.runs_browsers
    replaces_settings = of_projects and bool(old.added_since(new, OptionEffect.CONFIG))  # which picked as few, perhaps
    message = f"{old.words[0]} now runs only the tests picked by {shortened(first.written)}."
    doubt = Doubt.NOT_KNOWN if may_be_the_only_project or replaces_settings else None
    yield CiLoss(message, RUN_THEM_AGAIN, first.place, first.written, doubt)


def _lost_pick(pair: RunPair, pick: RunOption, declared: set[str], selection: FileSelection) -> Iterator[CiLoss]:
    """A pick may go with the tests or the project that it named."""
    old, name = pair.old, pick.value
    if pair.newly(lambda run: name in run.values(OptionEffect.KEEP) or not _picks(run)):
        return
    if pick.group == DECLARED_PROJECT:
        tests = selection.with_tests(selection.of_project(old, name), old.tool) if old.runs_browsers else []
    else:
        tests = [] if pick.group.startswith(PICKED_PROJECT) else selection.filtered_by(pick, old)
    if tests or (pick.group == PICKED_PROJECT and name in declared):
        message = f"{old.words[0]} no longer runs the tests picked by {name}."
        yield CiLoss(message, RUN_THEM_AGAIN, pick.place, name, deleted=True, evidence=tuple(tests))


def _features_off(pair: RunPair, selection: FileSelection) -> Iterator[CiLoss]:
    """Tests that are compiled only with a Cargo feature or a Go build tag that no run has any more."""
    old, head = pair.old, selection.head
    choices = (option for run in pair.others for option in run.having(OptionEffect.FEATURE, OptionEffect.KEEP))
    if not pair.others or any(has_placeholder(option.value) for option in choices):
        return
    # The base's command is read with the head's manifest, so that a default feature that is left off counts.
    lost = features_of(old, head).difference(*(features_of(run, head) for run in pair.others))
    for name in sorted(lost):
        texts = {path: head.text(path) for path in head.snapshot.mentioning([name], sorted(selection.files(old)))}
        if tests := [path for path in texts if needs_feature(texts[path], name, selection.role(path) is Role.TEST)]:
            message = f"No job switches on {name} any more, and some tests are compiled only with it."
            fix, place = f"Run the tests with {name} again.", (pair.new or old).trail[-1]
            yield CiLoss(message, fix, place, name, deleted=not pair.new, evidence=tuple(tests))
