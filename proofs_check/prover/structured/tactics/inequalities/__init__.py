"""Jensen's, Hölder's and other inequalities that hold for every positive functional."""
