"""What every feature uses: routing, errors, sign-in, the frame of a page, and shared scripts."""
