"""The experiment of Fibich's thesis (2018, chapter 4)."""
