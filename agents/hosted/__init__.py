"""Agents away from home: packed to travel, named by content, and run in processes of their own."""
