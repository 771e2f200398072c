description: The same as drill-economy's.
extends: drill-economy
