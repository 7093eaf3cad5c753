"""What the engines share: solver bindings and compiled loops, imported on first use."""
