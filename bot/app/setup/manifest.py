"""The App's manifest, `app.yml`: the permissions and events that it needs."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml


@cache
def manifest() -> dict[str, Any]:
    here = Path(__file__).parent
    packaged = here / "app.yml"  # a wheel carries it here; a checkout has it at the top
    return dict(yaml.safe_load((packaged if packaged.exists() else here.parents[2] / "app.yml").read_text()))
