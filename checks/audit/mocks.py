"""The edge of the program that a test double cuts off."""

import re
from enum import StrEnum

from checks.suite.mocks import Mock, MockForm


class Boundary(StrEnum):
    PROCESS = "process spawning"
    FILES = "the file system"
    HTTP = "HTTP"
    DATABASE = "the database"


_BOUNDARIES = {
    Boundary.PROCESS: re.compile(
        r"\b(child_process|execa|cross-spawn|subprocess|Popen|Open3|ProcessBuilder|os\.system)\b"
        r"|\b(Kernel|Process)\.(system|spawn)\b"
    ),
    Boundary.FILES: re.compile(
        r"^(node:)?(fs|fs-extra|graceful-fs|mock-fs)\b|\b(builtins\.open|shutil|aiofiles|FileUtils|I?FileSystem)\b"
        r"|^(Files?|Path|os)\.(?i:read|write|open|exists?|remove|mkdir|makedirs)"
    ),
    Boundary.HTTP: re.compile(
        r"^((global(This)?|window)\.)?fetch$|^(node:)?https?\b|\b(node-fetch|axios|undici|superagent|requests\.\w+)\b"
        r"|\b(httpx|urlopen|urllib3?|ClientSession|Net\.HTTP|Faraday|I?HttpClient|HttpMessageHandler)\b"
        r"|\b(RestTemplate|OkHttpClient|WebClient)\b"
    ),
    Boundary.DATABASE: re.compile(
        r"\b(pg|mysql2?|sqlite3?|psycopg2?|mongoose|mongodb|(io)?redis|prisma|knex|sqlalchemy|sqlmock|PDO)\b"
        r"|\b(DataSource|JdbcTemplate|EntityManager|db|database)\b|(Repository|Dao|DbContext|Database)\b"
    ),
}


def boundary_of(mock: Mock) -> Boundary | None:
    if mock.form is MockForm.SPY:
        return None
    if mock.form is MockForm.ADDRESS:
        return Boundary.HTTP
    return next((boundary for boundary, pattern in _BOUNDARIES.items() if pattern.search(mock.name)), None)
