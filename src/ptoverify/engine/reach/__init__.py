"""Questions about a machine that starts at reset, and executes one word after another."""
