"""Automation-Friendly Specs (AFS): written cases, translated for whoever automates them."""
