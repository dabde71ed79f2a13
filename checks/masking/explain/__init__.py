"""Whether a loss is honest.

`explainer` decides, from the reasons that the others find: the subject is `gone`, an edit to the product `ties` to the
loss, or `circumstances` speak for it. `product` and `units` say what the edits are, and `reach` which names lead to
one. `twins` looks for the lost checks in other tests.
"""
