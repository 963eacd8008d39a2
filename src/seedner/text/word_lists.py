"""Every list of words in the package, by language."""

LEGAL_FORMS = {
    "english": "inc incorporated corp corporation co company ltd limited llc llp lp plc pty pte ulc",
    "other": "ag gmbh kg kgaa se sa sas sarl spa srl nv bv ab asa oy oyj kk",
}
"""What follows a company's name."""
