"""The workings that every environment shares."""
