"""The App under faults: 3,000 deliveries, 50 at a time, over 150 pull requests.

    python -m benchmarks.faults                          one process on SQLite
    .ci/postgres python -m benchmarks.faults --postgres  two replicas on PostgreSQL

GitHub's answers fail, servers are killed, the database refuses writes, and clones are damaged. Exits 1 unless every
pull request ends with the right verdict, no comment is doubled, and every delivery that finds a live server and
database is accepted within 2 s. Any other is lost for good, as GitHub's are.
"""

import argparse
import http.client
import random
import statistics
import sys
import tempfile
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from tests.standin import App, Reply, StandIn, postgres
from tests.standin.damage import CLONE_DAMAGE, full_disk, read_only
from tests.standin.server import Fault
from tests.standin.shop import FILES, cart_tests

AT_ONCE = 50
BURST = 5  # one pull request's deliveries that are sent together, and so arrive in any order
BURSTS = 4
KILLS = OUTAGES = 3
OUTAGE_SECONDS = 5
WAVES_BETWEEN_DAMAGE = 3
ANSWER_SECONDS = 2
TESTS = ("total", "count", "empty")


class Story:
    """What happens to one pull request: twenty deeds, one delivery each."""

    def __init__(self, repo, chance):
        self.repo = repo
        self.pull = None
        self.sent = []
        self.skipped = []
        self.waived = self.lost = False
        self.chance = random.Random(chance.random())
        self.deeds = ["open", *chance.choices(["push", "describe", "again"], [1, 1, 2], k=BURST * BURSTS - 2)]
        self.deeds.append(chance.choice(["recheck", "waive", "push"]))
        if self.deeds[-1] == "waive":  # which needs a run that has been there to read
            self.deeds[-BURST:-1] = ["again"] * (BURST - 1)
        skips = [chance.sample(TESTS, chance.choice([0, 0, 1, 2])) for _ in range(1 + self.deeds.count("push"))]
        changes = [{**cart_tests(skipped), "notes.md": str(uuid.uuid4())} for skipped in skips]
        self.heads = zip(skips, repo.siblings(repo.branches["main"], changes), strict=True)

    def burst(self, number):
        return [self._act(deed) for deed in self.deeds[number * BURST : (number + 1) * BURST]]

    def _act(self, deed):
        """Do the deed on GitHub, and give its delivery."""
        pull = self.pull
        with self.repo.withholding() as deliveries:
            if deed == "open":
                self.pull = self.repo.open(head=self._new_head())
            elif deed == "push":
                pull.force_push(self._new_head())
            elif deed == "describe":
                pull.describe(str(uuid.uuid4()))
            elif deed == "again":
                deliveries.append(self.chance.choice(self.sent))
            elif deed == "waive" and self.skipped and self._long_published():
                self.waived = True
                pull.comment("/waive masking.skip-added intended", by="max")
            else:
                pull.comment("/recheck", by="wes")
        self.sent += deliveries
        return deliveries[0]

    def _new_head(self):
        self.skipped, head = next(self.heads)
        return head

    def _long_published(self):
        """A person waives only what they have had time to read."""
        runs = self.pull.runs
        return runs and runs[-1]["annotations"] and (runs[-1]["finished"] or time.time()) < time.time() - 1

    def is_right(self):
        run = (self.pull.runs or [None])[-1]
        count = len(self.skipped)
        title = f": {count} waived" if self.waived else f": {count} error" if count else ": no findings"
        conclusion = "failure" if count and not self.waived else "success"
        return bool(run) and run["conclusion"] == conclusion and title in run["output"]["title"]

    def doubled(self):
        markers = Counter(item["body"].partition("\n")[0] for item in self.pull.said() if item["body"][0] == "<")
        return sum(count - 1 for count in markers.values())

    def lacks_comments(self):
        """Catching up posts none, so a pull request that lost a delivery may lack some."""
        return not (self.lost or self.waived) and len(self.pull.review_comments) < len(self.skipped)


def chaos(chance, share, tally):
    """Errors, dropped connections, answers lost after the deed, and secondary rate limits. Git is not spared."""

    def choose(request):
        tally["requests"] += 1
        if chance.random() >= share:
            return None
        tally["failed"] += 1
        status = chance.choice([500, 502, 502, 503, 504, None, None, 403])
        if status == 403:
            return Fault("", 1, Reply({"message": "A secondary rate limit"}, 403, {"Retry-After": 1}))
        return Fault("", 1, Reply({"message": "Server Error"}, status), after=chance.random() < 0.5)

    return choose


def deliver(github, story, delivery, url, in_outage):
    """The seconds that a live server took, and its status; or None where no server or no database was there."""
    started = time.monotonic()
    try:
        status = github.send(delivery, f"{url}/webhook")
    except (OSError, http.client.HTTPException):
        status = None
    if status is None or (in_outage and status == 503):
        story.lost = True
        return None
    return time.monotonic() - started, status


def depth(apps):
    for app in apps:
        with suppress(OSError, http.client.HTTPException):
            return app.metric("truegreen_queue_depth")
    return None


def wait_for_depth(apps, most, seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and ((now := depth(apps)) is None or now > most):
        time.sleep(0.5)


def damage_a_clone(apps, chance, tally):
    if clones := sorted(clone for app in apps for clone in app.data_dir.glob("git/*/*.git")):
        harms = list(CLONE_DAMAGE.values())
        harms[tally["damaged"] % len(harms)](chance.choice(clones))
        tally["damaged"] += 1


def send_all(github, apps, stories, refusing_writes, chance, tally):
    size = AT_ONCE // BURST
    waves = [(burst, stories[at : at + size]) for burst in range(BURSTS) for at in range(0, len(stories), size)]
    kills = [len(waves) * (number + 1) // (KILLS + 1) for number in range(KILLS)]
    outages = [len(waves) * (2 * number + 2) // (2 * OUTAGES) - 1 for number in range(OUTAGES)]  # the last wave too
    answers = []
    with ThreadPoolExecutor(AT_ONCE) as threads:
        for number, (burst, wave) in enumerate(waves):
            with github.lock:
                deliveries = [(story, delivery) for story in wave for delivery in story.burst(burst)]
            in_outage = number in outages and number not in kills
            sending = [
                threads.submit(deliver, github, story, delivery, apps[index % len(apps)].url, in_outage)
                for index, (story, delivery) in enumerate(deliveries)
            ]
            sending[len(sending) // 3].result()
            if in_outage:
                tally["outages"] += 1
                with refusing_writes():
                    time.sleep(OUTAGE_SECONDS)
            victim = apps[kills.index(number) % len(apps)] if number in kills else None
            if victim:  # the first in the midst of the deliveries, the others in the midst of the work
                time.sleep(kills.index(number))
                victim.kill()
            answers += [future.result() for future in sending]
            if number % WAVES_BETWEEN_DAMAGE == 0:
                damage_a_clone(apps, chance, tally)
            if victim:
                wait_for_depth(apps, 0, 10 * (len(apps) - 1))  # a survivor must take over
                victim.start()
            # Sent any faster, all of a pull request's deliveries would fold into one evaluation, which proves less.
            wait_for_depth(apps, 2 * AT_ONCE, 5)
            print(f"\rwave {number + 1} of {len(waves)}", end="", file=sys.stderr, flush=True)
    print(file=sys.stderr)
    return answers


def report(stories, answers, tally, seconds):
    times = sorted(answer[0] for answer in answers if answer)
    runs = [run for repo in {story.repo for story in stories} for run in repo.check_runs]
    faults = {
        "wrong or missing verdicts": sum(not story.is_right() for story in stories),
        "unfinished check runs": sum(run["status"] != "completed" for run in runs),
        "doubled comments": sum(story.doubled() for story in stories),
        "pull requests that lack a comment": sum(story.lacks_comments() for story in stories),
        "answers other than 202": sum(answer[1] != 202 for answer in answers if answer),
        f"answers slower than {ANSWER_SECONDS} s": sum(taken > ANSWER_SECONDS for taken in times),
    }
    facts = {
        "pull requests": len(stories),
        "deliveries": f"{len(answers)}, of which {len(answers) - len(times)} found no live server or database",
        "GitHub's answers that failed": f"{tally['failed']} of {tally['requests']}",
        "database outages, damaged clones": f"{tally['outages']}, {tally['damaged']}",
        "check runs": len(runs),
        "of them, could not check": sum("could not" in run["output"].get("title", "") for run in runs),
        "review comments": sum(len(story.pull.review_comments) for story in stories),
        "waivers": sum(story.waived for story in stories),
        "answer time, median and worst": f"{statistics.median(times):.2f} s, {times[-1]:.2f} s",
        "whole run": f"{seconds:.0f} s",
    }
    for name, value in (facts | faults).items():
        print(f"{name:36}{value}")
    for story in stories:
        if not story.is_right() or story.lacks_comments():
            seen = [(run["conclusion"], run["output"].get("title")) for run in story.pull.runs]
            print(story.repo.full_name, story.pull.number, story.deeds, story.skipped, story.waived, seen)
    return any(faults.values())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--postgres", action="store_true", help="two replicas on TRUEGREEN_TEST_DATABASE_URL")
    parser.add_argument("--pulls", type=int, default=150, help=f"each gets {BURST * BURSTS} deliveries")
    parser.add_argument("--failing", type=float, default=0.1, help="the share of GitHub's answers that fail")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=Path, help="write the servers' logs here")
    options = parser.parse_args()
    if options.postgres and not postgres.SERVER:
        parser.error(postgres.MISSING)
    chance, tally = random.Random(options.seed), Counter()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        github = stack.enter_context(StandIn(folder))
        repos = [github.repository(FILES) for _ in range(5)]
        repos += [github.repository(FILES, "other", beside=repo) for repo in repos]
        stories = [Story(repos[index % len(repos)], chance) for index in range(options.pulls)]
        database = stack.enter_context(postgres.fresh_database()) if options.postgres else None
        names = "ab" if database else "a"
        apps = [stack.enter_context(App(github, folder / name, DATABASE_URL=database)) for name in names]
        github.chaos = chaos(chance, options.failing, tally)
        started = time.monotonic()
        refusing_writes = partial(read_only, database) if database else partial(full_disk, apps[0])
        answers = send_all(github, apps, stories, refusing_writes, chance, tally)
        for _ in range(3):  # neither an event that is set for later, nor catching up after an outage, counts as waiting
            time.sleep(15)
            wait_for_depth(apps, 0, 600)
        if options.log:
            options.log.write_text("".join(app.output for app in apps))
        return int(report(stories, answers, tally, time.monotonic() - started))


if __name__ == "__main__":
    sys.exit(main())
