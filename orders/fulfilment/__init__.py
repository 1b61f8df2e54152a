"""Packing and shipping what was paid for."""
