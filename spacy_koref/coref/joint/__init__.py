"""One network for chains, dropped subjects and the speakers of quotations."""
