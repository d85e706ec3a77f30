"""What each language tells a resolver."""
