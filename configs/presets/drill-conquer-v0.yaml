description: The same as for the other drills.
extends: drill-economy
