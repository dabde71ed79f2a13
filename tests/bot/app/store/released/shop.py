"""What GitHub held when the release wrote the data folder beside this file."""

import itertools
from pathlib import Path

from markdown_it import MarkdownIt

from tests.examples import Block
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, cart_tests, run_report

FOLDER = Path(__file__).parent
DATABASES = ("truegreen", "jobs")
GITHUB = "http://github.invalid"  # stands in the dumps for the stand-in's address, whose port varies


class Shop:
    """Three repositories and their pull requests. Make it before the App starts, so that no webhook is sent."""

    def __init__(self, github):
        fences = [token for token in MarkdownIt().parse((FOLDER / "change.md").read_text()) if token.type == "fence"]
        blocks = [Block(*fence.info.split(" ", 1), fence.content) for fence in fences]
        github.ids = itertools.count(1000)  # the stored rows name these ids, and commits are dated by them
        self.fares = github.repository({block.path: block.side("-") for block in blocks}, "fares")
        self.waived = self.fares.open({block.path: block.side("+") for block in blocks})
        github.ids = itertools.count(2000)
        self.cart = github.repository(FILES, "cart")
        self.before_merge = self.cart.branches["main"]
        self.merged = self.cart.open(SKIP)
        self.self_waived = self.cart.open(cart_tests(["count"]), by="ada")
        self.pending = self.cart.open(cart_tests(["empty"]))
        gated = github.repository({**FILES, CONFIG: "report: {gate: second-person}\n"}, "gated")
        self.attested = gated.open(CLEAN, body=run_report())
        github.ids = itertools.count(3000)

    def comment_as_the_server_stops(self):
        self.cart.github.ids = itertools.count(4000)
        self.pending.comment("/waive masking.skip-added while it was upgraded", by="max")
