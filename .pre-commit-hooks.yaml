- id: truegreen
  name: truegreen
  description: Refuse a commit that skips, weakens or bypasses a test.
  entry: truegreen check --hook
  language: python
  pass_filenames: false
  always_run: true  # a commit that only deletes a test file gives pre-commit no file names
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
