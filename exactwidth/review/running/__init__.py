"""Running a review: which links, on which processes, and with what kept from earlier runs."""
