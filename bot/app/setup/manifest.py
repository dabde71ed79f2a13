"""The App's manifest, `app.yml`: the permissions and events that it needs."""

from pathlib import Path
from typing import Any

import yaml


def manifest() -> dict[str, Any]:
    here = Path(__file__).parent
    packaged = here / "app.yml"  # a wheel carries it here; a checkout has it at the top
    content: dict[str, Any] = yaml.safe_load(
        (packaged if packaged.exists() else here.parents[2] / "app.yml").read_text()
    )
    return content
