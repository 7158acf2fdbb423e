"""Concepts too general to be a discovery, or to explain one. SemMedDB marks its own."""

# MeSH's check tags, which indexers put on nearly every record.
CHECK_TAGS = {
    "Adolescent": "D000293", "Adult": "D000328", "Aged": "D000368", "Aged, 80 and over": "D000369",
    "Animals": "D000818", "Cats": "D002415", "Cattle": "D002417", "Chick Embryo": "D002642",
    "Child": "D002648", "Child, Preschool": "D002675", "Cricetinae": "D006224", "Dogs": "D004285",
    "Female": "D005260", "Guinea Pigs": "D006168", "Humans": "D006801", "Infant": "D007223",
    "Infant, Newborn": "D007231", "Male": "D008297", "Mice": "D051379", "Middle Aged": "D008875",
    "Pregnancy": "D011247", "Rabbits": "D011817", "Rats": "D051381", "Young Adult": "D055815",
}  # fmt: skip
# As a graph may hold them: by id, by name, or as PubTator's human, mouse and rat.
GENERIC_IDS = [
    *(
        id_
        for name, number in CHECK_TAGS.items()
        for id_ in (f"MESH:{number}", f"MESH:{name}", name)
    ),
    *(f"NCBITaxon:{taxon}" for taxon in (9606, 10090, 10116)),
]
