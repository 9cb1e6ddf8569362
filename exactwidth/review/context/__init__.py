"""What the text says around each link: its role, and the facts that are in force there."""
