"""Rust: `#[test]` and its async kin, inline test modules, rstest, test-case and tests made by macros."""
