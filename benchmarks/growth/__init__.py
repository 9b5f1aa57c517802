"""How the time of each public call grows with its input. A module for each area adds its rows."""
