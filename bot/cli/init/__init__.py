"""The first files of a repository that adopts truegreen."""
