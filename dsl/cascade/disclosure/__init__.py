"""What of a case may go to the other side: only what bears on its result."""
