"""How Korean refers: names, pronouns, noun phrases and quotations."""
