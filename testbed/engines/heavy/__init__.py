"""Programs too heavy for the tests. Each module runs alone, in its program's own environment.

`MODULE FILE GRAVITY SECONDS LINK...` prints one line of JSON: where those links' origins are at
the "start" and at the "end", in the program's own axes.
With gravity there is a floor at zero.
"""
