"""What is made of a match: speech, pictures, films, statistics, the report and exports."""
