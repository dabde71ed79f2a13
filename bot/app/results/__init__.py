"""CI's results: waiting for the workflows under `results.workflows`, and handing their artifacts to the engine.

| module | job | runs in |
|---|---|---|
| expected.py | which workflows a change starts, and which commits can stand for its base | a worker |
| progress.py | whether a workflow is waited for, has ended, or will give nothing | the server |
| gather.py | finding the runs of both sides, and downloading their artifacts | the server |
| artifacts.py | unpacking and reading those, then judging | a worker |
| watch.py | judging again when a run has changed, or a wait is over | the server |
"""
