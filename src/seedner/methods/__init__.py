"""One short recipe a method, composed from the other packages."""
