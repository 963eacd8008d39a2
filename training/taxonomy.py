"""Coarser types, made of the corpora's own. The groups of UMLS types follow its semantic groups."""

import numpy as np

_UMLS = {
    "chemical": "103 104 109 114 116 120 121 122 123 125 126 127 129 130 131 192 195 196 197 200",
    "disease": "019 020 037 046 047 048 049 050 184 190 191",
    "anatomy": "017 018 021 022 023 024 025 026 029 030 031",
    "procedure": "058 059 060 061 062 063 065",
    "organism": "001 002 004 005 007 008 010 011 012 013 014 015 194 204",
    "population": "016 096 097 098 099 100 101",
    "physiology": "038 039 040 041 042 043 044 045",
    "gene": "028 085 086 087 088",
    "device": "074 075 203",
    "organisation": "092 093 094 095",
}
_COARSE = {
    **{group: " ".join(f"T{number}" for number in numbers.split()) for group, numbers in _UMLS.items()},
    "person": "Artist OtherPER Athlete Politician Scientist SportsManager Cleric researcher writer "
    "musicalartist politician scientist",
    "location": "HumanSettlement Facility Station OtherLOC country city state geographic_poi GPE LOC FAC "
    "LOCATION FACILITY ORG-GPE",
    "organisation ": "ORG SportsGRP MusicalGRP PublicCorp CarManufacturer AerospaceManufacturer PrivateCorp "
    "organisation university band politicalparty magazine corporation group GRP CORP MEDIA",
    "work": "VisualWork WrittenWork MusicalWork ArtWork Software book poem album song track object_name",
    "food": "Food Drink",
    "disease ": "Disease Symptom",
    "product": "OtherPROD Vehicle Clothing PROD CAR",
    "chemical ": "chemicalcompound protein enzyme chemicalelement",
    "subject": "algorithm task field metrics programlang",
    "time": "DATE TIME DUR",
    "measure": "Amount Concentration Speed Size Temperature pH QUANTITY",
    "equipment": "Location Device Seal",
}
_GROUP_OF = {kind: group.strip() for group, kinds in _COARSE.items() for kind in kinds.split()}


def coarse_types(types: np.ndarray) -> np.ndarray:
    """Few-NERD gives its own coarse type, before a hyphen."""
    kinds, of_span = np.unique(types, return_inverse=True)
    return np.array([_GROUP_OF.get(kind.split(",")[0], kind.split("-")[0]) for kind in kinds])[of_span]
