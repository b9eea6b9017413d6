"""Scoring, baselines, tuning, experiments and reports."""
