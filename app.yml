# The GitHub App's manifest. The set-up page adds the addresses of your server.
name: truegreen
description: A required check that catches skipped, weakened and bypassed tests.
public: false

default_permissions:
  actions: read         # read the runs and artifacts of the workflows under `results.workflows`
  checks: write         # publish the check run, and hear its Re-run button
  contents: read        # fetch the code and the owner-wide configuration, and hear of pushes
  issues: read          # hear comment commands: GitHub sends them as issue comments
  merge_queues: read    # hear of merge groups
  metadata: read        # read a commenter's permission
  pull_requests: write  # post review comments, replies and reactions
  statuses: write       # never used, but GitHub asks it of an App that a ruleset names as a check's source

default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
  - pull_request_review
  - pull_request_review_comment
  - push
  - workflow_run
