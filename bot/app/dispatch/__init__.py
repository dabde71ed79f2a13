"""The second stage: the events of each subject in the inbox go to their handlers, one job at a time."""
