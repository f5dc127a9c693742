"""Loads results, orders them, and gives each its status and its instances."""
