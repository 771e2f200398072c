"""A view as the numbers that a learner is given."""
