# The companies and drugs among the mentions of Bristol-Myers Squibb's 10-Q report; the rest are OTHER.
# Model-labelled, name by name; no person checked it. The settings of `pu` and `svm` are chosen on it.
COMPANY:
  ["AZ", "AZ AB", "Accord", "Actelion", "Actelion Pharmaceuticals LTD", "Actelion Pharmaceuticals US, INC",
  "American Century Mutual Funds, Inc.", "Amgen Inc.", "Apotex", "Apotex Inc.", "AstraZeneca",
  "AstraZeneca AB", "AstraZeneca Pharmaceuticals LP", "AstraZeneca UK Ltd", "BCBSM Inc.", "BMS", "BeiGene",
  "BeiGene, Ltd.", "Biocon", "Blue Cross and Blue Shield of Florida Inc.", "BridgeBio",
  "Bristol Myers Squibb", "Bristol-Myers Squibb Company", "Celgene", "Celgene Corporation",
  "Celgene Logistics", "Celgene Logistics Sàrl", "Cheplapharm", "Cigna", "Cigna Corporation",
  "DFA Investment Dimensions Group Inc.", "Deva", "Deva Holdings A.S.", "Dragonfly",
  "Eureka Therapeutics, Inc.", "GIC Private Limited", "GenRx", "GenRx Proprietary Limited", "GenRx-Apotex",
  "Genentech, Inc.", "HCSC", "HPI", "Handa", "Handa Oncology, LLC", "Health Care Service Corporation",
  "Humana", "Humana Inc.", "Humana Pharmacy, Inc.", "Immatics", "Juno", "LOTTE Corporation",
  "MAO-MSO Recovery II, LLC", "MAO-MSO Recovery II, LLC, Series PMPI", "MSN",
  "MSN Laboratories Private Limited", "MSP", "MSP Recovery Claims CAID, Series LLC",
  "MSP Recovery Claims PROV, Series LLC", "MSP Recovery Claims Series 44, LLC",
  "MSP Recovery Claims, Series LLC", "MSPA Claims 1, LLC", "Merck", "Merck Sharp & Dohme Corp", "Molina",
  "Molina Healthcare, Inc.", "MyoKardia", "Nanocopoeia", "Nanocopoeia, LLC", "Nimbus",
  "Nimbus Therapeutics", "Novartis AG", "Ono", "Otsuka", "Otsuka Pharmaceutical Co., Ltd.", "Pfizer",
  "Sandoz", "Sanofi", "Schwab", "ScieGen", "Spirit Pharmaceuticals Pty. Ltd.", "Stada", "Takeda", "Teva",
  "Turning Point", "UHS", "United HealthCare Services, Inc.", "Xspray", "Xspray Pharma AB"]
DRUG:
  ["Abecma", "Abilify", "Abraxane", "BBP-398", "Breyanzi", "Camzyos", "Eliquis", "GED-0301", "Gleevec",
  "IMA401", "Imfinzi", "Imjudo", "Imnovid", "Inrebic", "Keytruda", "Onglyza", "Onureg", "Opdivo",
  "Opdualag", "Orencia", "Otezla", "Plavix", "Pomalyst", "Reblozyl", "Revlimid", "Sotyktu", "Sprycel",
  "Tecentriq", "Thalomid", "Vidaza", "Yervoy", "Zeposia", "abatacept", "apixaban", "azacitidine",
  "clopidogrel", "clopidogrel bisulfate", "dasatinib", "deucravacitinib", "dexamethasone", "fedratinib",
  "idecabtagene vicleucel", "imatinib", "imatinib mesylate", "ipilimumab", "lenalidomide", "liso-cel",
  "lisocabtagene maraleucel", "luspatercept-aamt", "mavacamten", "nivolumab", "ozanimod", "paclitaxel",
  "pomalidomide", "relatlimab", "relatlimab-rmbw", "thalidomide"]
