"""The `config` family: truegreen's own configuration stays readable."""
