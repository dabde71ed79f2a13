"""The last stage: all that the App writes on GitHub. Each write is safe to repeat."""
