# This example is invented: no person or firm named here is real.
# Ten seed names a label, for the documents in docs/.
COMPANY:
  - Harrowfen Mills
  - Velmora Group
  - Quillmere Foods
  - Marrowgate Markets
  - Saffrell Trading
  - Brindlecote Dairies
  - Halvenbrook Logistics
  - Corvessa
  - Plumwhistle
  - Ondaluz
PERSON:
  - Priya Malhandra
  - Noor Rahmanzai
  - Meilin Shao
  - Anselm Drabek
  - Wanjiru Kamotho
  - Augustin Delacombe
  - Giulia Brancaforte
  - Tobias Wrenfield
  - Kerrigale
  - Ansomah
CITY:
  - London
  - Rotterdam
  - Marseille
  - Milan
  - Nairobi
  - Accra
  - Dubai
  - Osaka
  - Chicago
  - Cape Town
INGREDIENT:
  - turmeric
  - buckwheat
  - olive oil
  - garlic
  - chickpeas
  - butter
  - almonds
  - ginger
  - honey
  - sardines
