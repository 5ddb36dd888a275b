"""One Lambda entry per function, and the HTTP layer that three of them share."""
