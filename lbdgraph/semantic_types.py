"""Concept types and the groups they fall in, after NLM's UMLS Semantic Network.

A group is also a label on the concept's node.
"""

# Each group with what the UMLS calls it, then its types (retired ones too) by number and name.
_NETWORK = {
    ("Activity", "ACTI", "Activities & Behaviors"): """
        evnt 51 event; acty 52 activity; bhvr 53 behavior; socb 54 social behavior;
        inbe 55 individual behavior; dora 56 daily or recreational activity;
        ocac 57 occupational activity; gora 64 governmental or regulatory activity;
        mcha 66 machine activity""",
    ("Anatomy", "ANAT", "Anatomy"): """
        anst 17 anatomical structure; emst 18 embryonic structure;
        ffas 21 fully formed anatomical structure; bdsy 22 body system;
        bpoc 23 body part, organ, or organ component; tisu 24 tissue; cell 25 cell;
        celc 26 cell component; blor 29 body location or region; bsoj 30 body space or junction;
        bdsu 31 body substance""",
    ("Chemical", "CHEM", "Chemicals & Drugs"): """
        chem 103 chemical; chvs 104 chemical viewed structurally; orch 109 organic chemical;
        strd 110 steroid; eico 111 eicosanoid; nnon 114 nucleic acid, nucleoside, or nucleotide;
        opco 115 organophosphorus compound; aapp 116 amino acid, peptide, or protein;
        carb 118 carbohydrate; lipd 119 lipid; chvf 120 chemical viewed functionally;
        phsu 121 pharmacologic substance; bodm 122 biomedical or dental material;
        bacs 123 biologically active substance;
        nsba 124 neuroreactive substance or biogenic amine; horm 125 hormone; enzy 126 enzyme;
        vita 127 vitamin; imft 129 immunologic factor;
        irda 130 indicator, reagent, or diagnostic aid;
        hops 131 hazardous or poisonous substance; rcpt 192 receptor; antb 195 antibiotic;
        elii 196 element, ion, or isotope; inch 197 inorganic chemical; clnd 200 clinical drug""",
    ("Device", "DEVI", "Devices"): """
        medd 74 medical device; resd 75 research device; drdd 203 drug delivery device""",
    ("Disorder", "DISO", "Disorders"): """
        cgab 19 congenital abnormality; acab 20 acquired abnormality; fndg 33 finding;
        inpo 37 injury or poisoning; patf 46 pathologic function; dsyn 47 disease or syndrome;
        mobd 48 mental or behavioral dysfunction; comd 49 cell or molecular dysfunction;
        emod 50 experimental model of disease; sosy 184 sign or symptom;
        anab 190 anatomical abnormality; neop 191 neoplastic process""",
    ("Gene", "GENE", "Genes & Molecular Sequences"): """
        gngm 28 gene or genome; mosq 85 molecular sequence; nusq 86 nucleotide sequence;
        amas 87 amino acid sequence; crbs 88 carbohydrate sequence""",
    ("Idea", "CONC", "Concepts & Ideas"): """
        cnce 77 conceptual entity; idcn 78 idea or concept; tmco 79 temporal concept;
        qlco 80 qualitative concept; qnco 81 quantitative concept; spco 82 spatial concept;
        rnlw 89 regulation or law; grpa 102 group attribute; ftcn 169 functional concept;
        inpr 170 intellectual product; lang 171 language; clas 185 classification""",
    ("Object", "OBJC", "Objects"): """
        enty 71 entity; phob 72 physical object; mnob 73 manufactured object;
        sbst 167 substance; food 168 food""",
    ("Occupation", "OCCU", "Occupations"): """
        ocdi 90 occupation or discipline; bmod 91 biomedical occupation or discipline""",
    ("Organism", "LIVB", "Living Beings"): """
        orgm 1 organism; plnt 2 plant; alga 3 alga; fngs 4 fungus; virs 5 virus;
        rich 6 rickettsia or chlamydia; bact 7 bacterium; anim 8 animal; invt 9 invertebrate;
        vtbt 10 vertebrate; amph 11 amphibian; bird 12 bird; fish 13 fish; rept 14 reptile;
        mamm 15 mammal; humn 16 human; grup 96 group;
        prog 97 professional or occupational group; popg 98 population group;
        famg 99 family group; aggp 100 age group; podg 101 patient or disabled group;
        arch 194 archaeon; euka 204 eukaryote""",
    ("Organization", "ORGA", "Organizations"): """
        orgt 92 organization; hcro 93 health care related organization;
        pros 94 professional society; shro 95 self-help or relief organization""",
    ("Phenomenon", "PHEN", "Phenomena"): """
        lbtr 34 laboratory or test result; biof 38 biologic function;
        phpr 67 phenomenon or process; hcpp 68 human-caused phenomenon or process;
        eehu 69 environmental effect of humans; npop 70 natural phenomenon or process""",
    ("Physiology", "PHYS", "Physiology"): """
        orga 32 organism attribute; phsf 39 physiologic function; orgf 40 organism function;
        menp 41 mental process; ortf 42 organ or tissue function; celf 43 cell function;
        moft 44 molecular function; genf 45 genetic function; clna 201 clinical attribute""",
    ("Place", "GEOG", "Geographic Areas"): """
        geoa 83 geographic area""",
    ("Procedure", "PROC", "Procedures"): """
        hlca 58 health care activity; lbpr 59 laboratory procedure;
        diap 60 diagnostic procedure; topp 61 therapeutic or preventive procedure;
        resa 62 research activity; mbrt 63 molecular biology research technique;
        edac 65 educational activity""",
}
# What other vocabularies call their types.
_ELSEWHERE = {
    "Anatomy": "anatomicalentity cellline cellularcomponent tissue",
    "Chemical": "chemicalentity compound drug molecularentity pharmacologicclass smallmolecule",
    "Disorder": """disease diseaseorphenotypicfeature phenotype phenotypicfeature sideeffect
        symptom""",
    "Gene": """dnamutation geneorgeneproduct genotype mutation protein proteinmutation
        sequencevariant snp variant""",
    "Organism": "organismtaxon species",
    "Physiology": "biologicalprocess molecularactivity molecularfunction pathway",
}


def type_key(name: str) -> str:
    """One spelling for "Side Effect", "side_effect" and "SideEffect"."""
    return "".join(filter(str.isalnum, name.lower()))


GROUPS = [group for group, _, _ in _NETWORK]
_TYPES = [
    (group, *entry.split(maxsplit=2))
    for (group, _, _), entries in _NETWORK.items()
    for entry in entries.split(";")
]
_ABBREVIATIONS = {
    type_key(spelt): short
    for _, short, number, name in _TYPES
    for spelt in (short, f"T{number:0>3}", name)
}
_GROUP_NAMES = {type_key(name): names[0] for names in _NETWORK for name in names}
_GROUP_OF = (
    {
        key: group
        for group, short, _, _ in _TYPES
        for key in _ABBREVIATIONS
        if _ABBREVIATIONS[key] == short
    }
    | {name: group for group, names in _ELSEWHERE.items() for name in names.split()}
    | _GROUP_NAMES
)


def abbreviation(name: str) -> str:
    """For a UMLS type's name or number, such as T121. Any other name stays as it is."""
    return _ABBREVIATIONS.get(type_key(name), name)


def spellings(name: str) -> set[str]:
    """Keys that another name for the same type or group shares."""
    key = type_key(name)
    return {key, type_key(_GROUP_NAMES.get(key) or abbreviation(name))}


def group_of(name: str) -> str | None:
    return _GROUP_OF.get(type_key(name))
