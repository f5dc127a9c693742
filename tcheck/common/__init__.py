"""What every layer above the core shares: errors, limits, numbers, files and the clock."""
