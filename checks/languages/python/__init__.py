"""Python: pytest and unittest."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(
    reader="Python",
    extensions=(".py",),
    helpers=(r"(^|/)conftest\.py$", r"^pages/.*[._]page\.py$"),
    builds=(
        r"(^|/)((setup|noxfile)\.py|Pipfile[^/]*|(pyproject|tox|pytest|uv)\.toml)$",
        r"(^|/)(requirements|constraints)[\w-]*(/[\w/-]+)?\.(txt|in)$",
    ),
)
