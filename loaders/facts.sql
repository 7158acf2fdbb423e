-- The facts that a set of batches claims, by rules that ignore order and repetition.
-- Reads the claims tables, `identity` (claimed, id) and `type_groups` (type, label).

CREATE TABLE mention AS
SELECT document, id AS concept, sentence, list(batch) AS batches
FROM mentions JOIN identity ON identity.claimed = concept
GROUP BY document, id, sentence;

CREATE TABLE document AS
SELECT document AS id,
    max(year) AS year,  -- where batches disagree the later year wins, since it cannot leak
    min(title) AS title,
    coalesce(bool_or(retracted), false) AS retracted,
    coalesce(max(concepts) > crowd(), false) AS crowded
FROM (
    SELECT document, year, true AS cited FROM predications
    UNION ALL BY NAME SELECT document, year, true AS cited FROM mentions
    UNION ALL BY NAME SELECT document, count(DISTINCT concept) AS concepts FROM mention GROUP BY 1
    UNION ALL BY NAME FROM documents
)
WHERE document IS NOT NULL
GROUP BY document
HAVING bool_or(cited);

CREATE TABLE concept AS
WITH claimed AS (
    SELECT concept, field, value, batch FROM descriptions
    UNION ALL SELECT value, NULL, NULL, batch FROM descriptions WHERE field = 'same_as'
    UNION ALL SELECT DISTINCT subject, NULL, NULL, batch FROM predications
    UNION ALL SELECT DISTINCT object, NULL, NULL, batch FROM predications
    UNION ALL SELECT DISTINCT concept, NULL, NULL, batch FROM mentions
), described AS (
    SELECT id,
        -- A name from a table of concepts beats one given in passing, and either beats a symbol.
        coalesce(
            min(value) FILTER (field = 'name'),
            min(value) FILTER (field = 'label'),
            min(value) FILTER (field = 'symbol'),
            id
        ) AS name,
        min(value) FILTER (field = 'symbol') AS symbol,
        min(value) FILTER (field = 'species') AS species,
        distinct_sorted(list(value) FILTER (field IN ('name', 'label', 'symbol', 'synonym'))) AS names,
        distinct_sorted(list(value) FILTER (field = 'type')) AS types,
        distinct_sorted(list(label)) AS labels,
        distinct_sorted(list(concept) FILTER (concept <> id)) AS aliases,
        distinct_sorted(list(batch)) AS batches
    FROM claimed
    JOIN identity ON identity.claimed = concept
    LEFT JOIN type_groups ON type_groups.type = CASE WHEN field = 'type' THEN value END
    GROUP BY id
)
SELECT * EXCLUDE (names),
    list_filter(names, lambda n: n <> name AND n IS DISTINCT FROM symbol) AS synonyms
FROM described;

CREATE TABLE symmetric_predicate AS
SELECT predicate FROM symmetric_predicates UNION SELECT 'NEG_' || predicate FROM symmetric_predicates;

-- One row for each statement, document and sentence.
CREATE TABLE evidence AS
WITH resolved AS (
    SELECT p.* REPLACE (s.id AS subject, o.id AS object, coalesce(d.year, p.year) AS year),
        coalesce(d.retracted, false) AS retracted,
        s.id > o.id AND p.predicate IN (FROM symmetric_predicate) AS flipped
    FROM predications p
    JOIN identity s ON s.claimed = p.subject
    JOIN identity o ON o.claimed = p.object
    LEFT JOIN document d ON d.id = p.document
), oriented AS (
    SELECT * REPLACE (if(flipped, object, subject) AS subject, if(flipped, subject, object) AS object)
    FROM resolved
)
SELECT subject, predicate, object,
    -- A row with no document is a document of its own, identified by its content.
    coalesce(
        document, 'row:' || md5(concat_ws(chr(31), subject, predicate, object, year, sentence))[:16]
    ) AS document,
    sentence, year, retracted,
    merged(list(system) FILTER (system IS NOT NULL)) AS system,
    merged(list(species) FILTER (species IS NOT NULL)) AS species,
    max(score) AS score,
    list(batch) AS batches
FROM oriented
GROUP BY subject, predicate, object, oriented.document, sentence, year, retracted;

-- Of several ready-made series for a link, the one that starts last: it cannot leak.
CREATE TABLE weight AS
SELECT least(s.id, o.id) AS one, greatest(s.id, o.id) AS other, metric,
    max({year: year, by_year: by_year}) AS series
FROM weights JOIN identity s ON s.claimed = subject JOIN identity o ON o.claimed = object
GROUP BY ALL;
