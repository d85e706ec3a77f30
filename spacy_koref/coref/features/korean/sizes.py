"""How many members of each enum saved weights have room for.

These stay as they are when an enum grows. The weights then read a new member as the last that
they know, and every older member as before.
"""

KINDS = 11
CATEGORIES = 6
GENDERS = 5
CASES = 12
MATCHES = 10
RULES = 12
