"""The clauses of a parsed sentence: predicates, their arguments, and subjects that they share."""
