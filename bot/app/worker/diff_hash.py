"""Telling whether a pull request's own diff is still the one that an independent verdict was given on."""

import hashlib

from bot.github.clone import Clone


def diff_hash(clone: Clone, base: str, head: str) -> str:
    """A hash of a diff without its line numbers, so that it survives a clean rebase or base merge.

    Git merges cleanly only where an untouched line parts the two sides' edits, so one line of context stays the same.
    Unlike `git patch-id` this counts white space, which can change what code does.
    The ledger stores it, so it is made of plain values only, in a form that never changes.
    """
    repository = clone.repository()
    files = repository.differences(base, head)
    edited = [(f.base.blob, f.head.blob) for f in files if f.base and f.head and f.base.is_file and f.head.is_file]
    repository.supply([blob for pair in edited for blob in pair])
    digest = hashlib.sha256()
    for file in files:
        old, new = file.base, file.head
        if old and new and old.is_file and new.is_file:
            options = ("--text", "--no-ext-diff", "--no-textconv", "--diff-algorithm=myers", "-U1")
            lines = repository.git("diff", *options, old.blob, new.blob).split(b"\n")[4:]
            content: object = [b"@@" if line.startswith(b"@@") else line for line in lines], old.mode == new.mode
        else:
            content = old is None, new and (new.mode, new.blob)
        digest.update(ascii((file.path, content)).encode())
    return digest.hexdigest()
