"""Finds the edits that look like a weakening and that the suite model says nothing of. It is the net under the model.

`lexing` splits a file of any language into tokens, `signs` picks out the statements that read as a check, a skip or
the like, `modelled` tells which lines the model has read, `edits` keeps the rest, and `deleted` picks out the
checks among them that are simply gone. `find` runs these steps. `build_files` does the same for build tools' files.
"""
