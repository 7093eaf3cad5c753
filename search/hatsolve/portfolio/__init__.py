"""Runs engines against a deadline and checks what they return."""
