"""CSV, TSV, XLSX and Parquet, with one person or one certificate on each row."""
