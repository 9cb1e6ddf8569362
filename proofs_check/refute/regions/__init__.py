"""The regions in which a claim could fail, with coordinates on them."""
