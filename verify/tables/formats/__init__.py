"""From a file to grids of cells. A reader knows its format and no statistics, and runs and fetches nothing."""
