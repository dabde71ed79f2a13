"""Rust: `#[test]` and its async kin, inline test modules, rstest, test-case and tests made by macros."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(
    reader="Rust",
    extensions=(".rs",),
    builds=(r"(^|/)Cargo\.toml$",),
    placed=True,
    marked=True,
    inline=True,
)
