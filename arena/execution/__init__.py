"""Units of work, and the workers that play them, on this machine or on a Dask cluster."""
