"""What makes a phrase a word. No store and no clock."""
