"""What is read off a finished Doc."""
