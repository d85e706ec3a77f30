"""What `koref analyze` does with files, on one machine or on a cluster. It has no public names."""
