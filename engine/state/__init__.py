"""What a world (`rows`, `layout`) and its rules (`rules`) are made of, and the basic operations."""
