"""What a report shows or writes beside the results, and only the specification can give."""
