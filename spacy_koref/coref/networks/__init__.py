"""The resolvers that are torch networks."""
