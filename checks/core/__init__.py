"""What every layer stands on: the change, findings, verdicts, rules, configuration, git, limits and child processes."""
