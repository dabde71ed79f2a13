"""Proposing which test became which: by name, then by body, then by likeness, across the whole change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from checks.masking.likeness import ALIKE, RELATED, likeness
from checks.masking.matching.claim import Profile
from checks.masking.matching.pairs import Option, best_pairs, neighbours

_RAREST_TERMS = 12  # so many of a test's terms each vote for the tests that hold them
_MOST_VOTES = 500  # of one term
_MOST_CANDIDATES = 25


class Successors(NamedTuple):
    pairs: list[tuple[Profile, Profile]]
    gone: list[Profile]
    born: list[Profile]


def propose_successors(before: list[Profile], after: list[Profile]) -> Successors:
    found = _by_key(Successors([], before, after), lambda it: (it.test.path, it.test.groups, it.test.name))
    found = _without_swaps(found)
    found = _by_key(found, lambda it: (it.test.groups, it.test.name, frozenset(it.terms)))
    found = _by_key(found, lambda it: (frozenset(claim.key for claim in it.claims), frozenset(it.terms), it.counts))
    found = _by_key(found, lambda it: frozenset(it.terms) or it)
    found = _by_key(found, lambda it: it.title_words, RELATED)
    return _joined(found, best_pairs(_strangers(found), ALIKE))


def _by_key(found: Successors, key: Callable[[Profile], Hashable], least: float = 0) -> Successors:
    if not (found.gone and found.born):
        return found
    olds, news = defaultdict(list), defaultdict(list)
    for old in found.gone:
        olds[key(old)].append(old)
    for new in found.born:
        news[key(new)].append(new)
    options = []
    for shared, group in olds.items():
        is_plain = least == 0 and len(group) == len(news[shared]) == 1
        options += [Option(1 if is_plain else _score(*pair), *pair) for pair in neighbours(group, news[shared])]
    return _joined(found, best_pairs(options, least))


def _without_swaps(found: Successors) -> Successors:
    """Names may be exchanged or handed down. A body that lives on under another name is the better guide."""
    bodies = {(new.test.path, new.body) for new in (*(new for _, new in found.pairs), *found.born)}
    pairs, gone, born = [], list(found.gone), list(found.born)
    for old, new in found.pairs:
        if old.body != new.body and old.claims and (old.test.path, old.body) in bodies:
            gone.append(old)
            born.append(new)
        else:
            pairs.append((old, new))
    return Successors(pairs, gone, born)


def _strangers(found: Successors) -> Iterator[Option[Profile]]:
    """Each test that is left, with the new tests that hold most of its rarest terms."""
    holders = defaultdict(list)
    for new in found.born if found.gone else ():
        for term in _every_term(new):
            holders[term].append(new)
    for old in found.gone if holders else ():
        rarest = sorted(filter(None, map(holders.get, sorted(_every_term(old)))), key=len)[:_RAREST_TERMS]
        votes = Counter(new for tests in rarest for new in tests[:_MOST_VOTES])
        yield from (Option(_score(old, new), old, new) for new, _ in votes.most_common(_MOST_CANDIDATES))


def _every_term(profile: Profile) -> set[str]:
    return profile.terms.union(profile.written_terms, profile.title_words)


def _score(old: Profile, new: Profile) -> float:
    """Mostly what two tests do or how that is written, then their titles. Their place breaks ties."""
    does, says = likeness(old.terms, new.terms), likeness(old.written_terms, new.written_terms)
    title = likeness(set(old.title_words), set(new.title_words))
    nearby = (old.test.path == new.test.path) + (old.test.groups == new.test.groups)
    return 0.75 * max(does, says) + 0.25 * max(title, 0.8 * min(does, says)) + 0.02 * nearby


def _joined(found: Successors, pairs: list[tuple[Profile, Profile]]) -> Successors:
    taken = {profile for pair in pairs for profile in pair}
    gone, born = ([profile for profile in side if profile not in taken] for side in (found.gone, found.born))
    return Successors(found.pairs + pairs, gone, born)
