"""Words, how they are found in a text, and the rules that discover new ones. No store and no clock."""
