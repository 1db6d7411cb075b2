"""One job over many processes or machines, with Ray Data. Results are Parquet parts."""
