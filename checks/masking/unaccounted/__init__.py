"""Finds the edits that look like a weakening and that the suite model says nothing of. It is the net under the model.

`lexing` splits a file of any language into tokens, `signs` picks out the statements that read as a check, a skip or
the like, `modelled` tells which lines the model has read, and `edits` reports the rest. `build_files` does the same
for the files of build tools.
"""
