"""`truegreen prove`: running a change's tests both ways on the user's own machine."""
