"""Building, shrinking and writing ReLU networks."""
