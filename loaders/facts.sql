-- The facts that a set of batches claims, by rules that ignore order and repetition.
-- Reads the claims tables, `identity` (claimed, id) and `type_groups` (type, label).

-- The one exception: of PubMed's records for a document, only the last to be loaded stands.
CREATE TABLE last_record AS
SELECT document, max((position, record)) AS last FROM documents WHERE record IS NOT NULL GROUP BY 1;
CREATE MACRO standing(claims) AS TABLE
SELECT c.* FROM query_table(claims) c LEFT JOIN last_record USING (document)
WHERE record IS NULL OR (position, record) = last;

CREATE VIEW sentence_text AS
SELECT document, sentence_id, min(sentence) AS found FROM sentences GROUP BY ALL;

CREATE TABLE mention AS
SELECT document, id AS concept, sentence_key(sentence, sentence_id) AS sentence,
    min(text) AS text, max(year) AS year, list(batch) AS batches
FROM standing(mentions) JOIN identity ON identity.claimed = concept
GROUP BY 1, 2, 3;

CREATE TABLE document AS
SELECT document AS id,
    max(year) AS year,  -- where batches disagree the later year wins, since it cannot leak
    min(title) AS title,
    merged(list(publication_type) FILTER (publication_type IS NOT NULL)) AS publication_type,
    coalesce(bool_or(retracted), false) AS retracted,
    coalesce(max(concepts) > crowd(), false) AS crowded
FROM (
    SELECT document, max(year) AS year, true AS cited FROM predications GROUP BY 1
    UNION ALL BY NAME
    SELECT document, max(year) AS year, true AS cited, count(DISTINCT concept) AS concepts
    FROM mention GROUP BY 1
    UNION ALL BY NAME FROM standing(documents)
)
WHERE document IS NOT NULL
GROUP BY document
HAVING bool_or(cited);

CREATE TABLE concept AS
WITH used AS (
    SELECT concept, list(batch) AS batches FROM (
        SELECT concept, batch FROM descriptions WHERE field IN ('id', 'same_as')
        UNION SELECT value, batch FROM descriptions WHERE field = 'same_as'
        UNION SELECT subject, batch FROM predications
        UNION SELECT object, batch FROM predications
        UNION SELECT concept, batch FROM standing(mentions)
    ) GROUP BY concept
), existing AS (
    SELECT id, distinct_sorted(flatten(list(batches))) AS batches,
        distinct_sorted(list(concept) FILTER (concept <> id)) AS aliases
    FROM used JOIN identity ON identity.claimed = concept GROUP BY id
), worded AS (  -- the words that authors use most for it
    SELECT concept AS id, [w.text FOR w IN list_sort(list({rarity: -times, text: text}))[:10]] AS words
    FROM (SELECT concept, text, count(*) AS times FROM mention WHERE text IS NOT NULL GROUP BY ALL)
    GROUP BY concept
), described AS (
    SELECT id,
        -- A name from a table of concepts beats one given in passing, and either beats a symbol.
        coalesce(
            min(value) FILTER (field = 'name'),
            min(value) FILTER (field = 'label'),
            min(value) FILTER (field = 'symbol')
        ) AS given_name,
        min(value) FILTER (field = 'symbol') AS symbol,
        min(value) FILTER (field = 'species') AS species,
        list(value) FILTER (field IN ('name', 'label', 'symbol', 'synonym')) AS names,
        list(value) FILTER (field = 'type') AS types,
        list(value) FILTER (field = 'tree') AS tree,
        list(label) AS labels,
        nullif(bool_or(field = 'generic'), false) AS generic
    FROM (SELECT DISTINCT concept, field, value FROM descriptions)
    JOIN identity ON identity.claimed = concept
    LEFT JOIN type_groups ON type_groups.type = CASE WHEN field = 'type' THEN value END
    GROUP BY id
)
SELECT id, coalesce(given_name, words[1], id) AS name, symbol, species, generic, aliases, batches,
    distinct_sorted(types) AS types, distinct_sorted(labels) AS labels,
    nullif(distinct_sorted(tree), []) AS tree,
    [n FOR n IN distinct_sorted(list_concat(names, words))
        IF n <> coalesce(given_name, words[1], id) AND n IS DISTINCT FROM symbol] AS synonyms
FROM existing LEFT JOIN described USING (id) LEFT JOIN worded USING (id);

CREATE TABLE symmetric_predicate AS
SELECT predicate FROM symmetric_predicates UNION SELECT 'NEG_' || predicate FROM symmetric_predicates;

-- One row for each statement, document and sentence.
CREATE TABLE evidence AS
WITH resolved AS (
    SELECT p.* REPLACE (
            s.id AS subject, o.id AS object, coalesce(d.year, p.year) AS year,
            sentence_key(coalesce(p.sentence, found), p.sentence_id) AS sentence
        ),
        coalesce(d.retracted, false) AS retracted,
        s.id > o.id AND p.predicate IN (FROM symmetric_predicate) AS flipped
    FROM predications p
    LEFT JOIN sentence_text USING (document, sentence_id)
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
