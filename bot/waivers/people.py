"""Asking GitHub what access someone has."""

from urllib.parse import quote

from bot.github.client import Api
from bot.github.model import PullRequest, User
from bot.waivers.authority import Access, Person


async def person_of(api: Api, repository_path: str, user: User, pull: PullRequest) -> Person:
    """Asked afresh for each command: someone who has just lost write access must not waive."""
    path = f"{repository_path}/collaborators/{quote(user.login, safe='')}/permission"
    access = await api.find(path, Access.of) if user.login and not user.is_bot else None
    return Person(user.login, access or Access.NONE, user.is_(pull.author), user.is_bot)
