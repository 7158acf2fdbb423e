-- The nodes and relationships that show the facts in Neo4j: one row each, with its properties.
-- An empty list is left out, as Neo4j's offline importer would leave it.

-- `totals` has a concept's documents up to each of its `years`, which Cypher's formulas need.
CREATE TABLE shown_concepts AS
WITH cited AS (
    SELECT subject AS id, document, year FROM evidence WHERE NOT retracted
    UNION SELECT object, document, year FROM evidence WHERE NOT retracted
    UNION SELECT concept, d.id, d.year FROM mention JOIN document d ON d.id = document AND NOT retracted
), yearly AS (
    SELECT id, year, (sum(count(*)) OVER (PARTITION BY id ORDER BY year))::BIGINT AS total
    FROM cited GROUP BY id, year
), counted AS (
    SELECT id, max(total) AS count, distinct_sorted(list(year)) AS years,
        distinct_sorted(list(total) FILTER (year IS NOT NULL)) AS totals
    FROM yearly GROUP BY id
)
SELECT * REPLACE (
    coalesce(count, 0) AS count, nullif(years, []) AS years, nullif(totals, []) AS totals,
    nullif(types, []) AS types, nullif(synonyms, []) AS synonyms, nullif(aliases, []) AS aliases
)
FROM concept LEFT JOIN counted USING (id);

CREATE TABLE shown_documents AS
WITH mentioned AS (
    SELECT document AS id, distinct_sorted(list(sentence)) AS sentences
    FROM mention WHERE sentence_words(sentence) IS NOT NULL GROUP BY document
)
SELECT id, year, title, sentences, string_split(publication_type, '|') AS publication_types,
    nullif(retracted, false) AS retracted, nullif(crowded, false) AS crowded
FROM document LEFT JOIN mentioned USING (id);

CREATE TABLE shown_mentions AS
SELECT document AS tail, 'MENTIONS' AS type, concept AS head,
    nullif(distinct_sorted(list(list_position(d.sentences, sentence) - 1)), []) AS sentences,
    distinct_sorted(flatten(list(batches))) AS batches
FROM mention JOIN shown_documents d ON d.id = document
GROUP BY document, concept;

-- The lists run in step, oldest first. Undated evidence comes last and has no entry in `years`,
-- so `years[i] <= $as_of` is never true of it.
CREATE TABLE shown_statements AS
WITH grouped AS (
    SELECT subject, predicate, object,
        coalesce(list_sort(
            list({year: coalesce(year, 32767), document: document, sentence: coalesce(sentence, ''),
                system: system, species: species, score: score})
            FILTER (NOT retracted)
        ), []) AS items,
        count(DISTINCT document) FILTER (NOT retracted) AS count,
        min(year) FILTER (NOT retracted) AS year,
        nullif(distinct_sorted(list(document) FILTER (retracted)), []) AS retracted,
        distinct_sorted(flatten(list(batches))) AS batches
    FROM evidence GROUP BY subject, predicate, object
)
SELECT subject AS tail, predicate AS type, object AS head, year, count,
    nullif([item.document FOR item IN items], []) AS documents,
    nullif([item.year FOR item IN items IF item.year < 32767], []) AS years,
    filled([nullif(sentence_words(item.sentence), '') FOR item IN items], '') AS sentences,
    filled([item.system FOR item IN items], '') AS systems,
    filled([item.species FOR item IN items], '') AS species,
    filled([item.score FOR item IN items], 'NaN'::DOUBLE) AS scores,
    retracted, batches
FROM grouped;

CREATE TABLE shown_co_occurrences AS
WITH linking AS MATERIALIZED (
    SELECT tail AS document, head AS concept, year
    FROM shown_mentions JOIN shown_documents ON id = tail
    WHERE retracted IS NULL AND crowded IS NULL
)
SELECT a.concept AS tail, 'CO_OCCURS' AS type, b.concept AS head, min(a.year) AS year, count(*) AS count
FROM linking a JOIN linking b ON a.document = b.document AND a.concept < b.concept
GROUP BY a.concept, b.concept;
