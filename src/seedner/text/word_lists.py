"""Every list of words in the package, by language."""

FUNCTION_WORDS = {
    "english": "the and with that this from were which have been it you they after",
    "other": "de la el que y en los der und das ist les et du une il di che het een och og ja yang dan",
}
"""Frequent in any prose of their own languages, and no common word of the others."""

LEGAL_FORMS = {
    "english": "inc incorporated corp corporation co company ltd limited llc llp lp plc pty pte ulc",
    "other": "ag gmbh kg kgaa se sa sas sarl spa srl nv bv ab asa oy oyj kk",
}
"""What follows a company's name."""
