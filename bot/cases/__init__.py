"""Case adapters: the test management systems that hold written cases and take results.

Every `check` imports this module, so the adapters load only when a rule asks for a remote case. The engine reads
Markdown cases itself.
"""

import os

from checks.core.cases import CaseSource
from checks.core.change import Change


def open_cases(change: Change, repository: str | None = None, public: bool = False) -> CaseSource:
    """The remote source that the base branch names.

    The App gives `repository` ("owner/name"), and then opens only what its operator grants to that. With `public`,
    anyone can read the verdict, so it must not quote the cases.
    """
    from bot.cases.adapters import source_for

    return source_for(change.tip, os.environ, repository, public)
