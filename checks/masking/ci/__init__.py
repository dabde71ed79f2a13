"""The base's runs against the head's.

`pairing` finds what each run became, and `runs` puts the questions. `modes` finds the variables that only set a new
job apart. Each other module is one way to have become less.

All of them ask what makes up for a loss, in these words:

| word | the runs at the head that |
|---|---|
| twin | are the old run itself, as it now stands |
| heirs | stand in the job variants that the old run's job variant became |
| peers | can fail a pull request, and so could stand in for it |
| fresh | this change adds or alters |

Tests that a fresh run takes have been moved, which is no loss. Tests that only another, untouched job runs were run
there before too, perhaps on other versions, so that loss is not `certain`.
"""
