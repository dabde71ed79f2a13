"""The GitHub App: from a webhook to a check run and review comments.

    receive/ -> dispatch/ -> commands/ -> evaluate/ -> publish/

Beside these stages stand `store/` (the database), `worker/` (the processes that run the engine) and `upkeep/`.
An event (events.py) goes in, a job (job.py) deals with it, and a run (run.py) comes out. server.py starts it all.
"""
