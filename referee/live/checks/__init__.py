"""What `referee doctor` looks at. Each check gives findings, and says how to mend what is wrong."""
