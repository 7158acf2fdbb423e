"""Concept types and the groups they fall in, after the UMLS Semantic Network.

A group is also a label on the concept's node.
"""

# The UMLS abbreviations, retired ones included, then what other vocabularies call the same.
_GROUPS = {
    "Activity": "acty bhvr dora evnt gora inbe mcha ocac socb",
    "Anatomy": """anst bdsu bdsy blor bpoc bsoj celc cell emst ffas tisu
        anatomicalentity cellline cellularcomponent tissue""",
    "Chemical": """aapp antb bacs bodm carb chem chvf chvs clnd eico elii enzy hops horm imft inch
        irda lipd nnon nsba opco orch phsu rcpt strd vita
        chemicalentity compound drug pharmacologicclass smallmolecule""",
    "Device": "drdd medd resd",
    "Disorder": """acab anab cgab comd dsyn emod fndg inpo mobd neop patf sosy
        disease diseaseorphenotypicfeature phenotype phenotypicfeature sideeffect symptom""",
    "Gene": """amas crbs gngm mosq nusq
        dnamutation geneorgeneproduct mutation protein proteinmutation sequencevariant snp
        variant""",
    "Idea": "clas cnce ftcn grpa idcn inpr lang qlco qnco rnlw spco tmco",
    "Object": "enty food mnob phob sbst",
    "Occupation": "bmod ocdi",
    "Organism": """aggp alga amph anim arch bact bird euka famg fish fngs grup humn invt mamm orgm
        plnt podg popg prog rept rich virs vtbt organismtaxon species""",
    "Organization": "hcro orgt pros shro",
    "Phenomenon": "biof eehu hcpp lbtr npop phpr",
    "Physiology": """celf clna genf menp moft orga orgf ortf phsf
        biologicalprocess molecularactivity molecularfunction pathway""",
    "Place": "geoa",
    "Procedure": "diap edac hlca lbpr mbrt resa topp",
}
GROUPS = list(_GROUPS)
_GROUP_OF = {
    name: group for group, names in _GROUPS.items() for name in [*names.split(), group.lower()]
}


def type_key(name: str) -> str:
    """One spelling for "Side Effect", "side_effect" and "SideEffect"."""
    return "".join(filter(str.isalnum, name.lower()))


def group_of(name: str) -> str | None:
    return _GROUP_OF.get(type_key(name))
