"""Is behaviour that still exists checked less than before?

    matching/   which check of the base is implied by which of the head
    losses/     what became of those that are not
    evidence/   what speaks for a loss, often from `product/`: the edits to the product, and who calls them
    policy.py   the one table that turns a loss and its evidence into a severity

`comparison.py` runs these steps in order, and `findings.py` words the result for the rules.
"""
