-- The facts of each document, by rules that ignore order and repetition. They depend on no other
-- document's claims, so they can be derived for a few documents alone.
-- Reads the claims, `identity` (claimed, id) and `symmetric_predicate`.

CREATE MACRO standing(claims) AS TABLE
SELECT c.* FROM query_table(claims) c LEFT JOIN last_record USING (document)
WHERE stands(position, record, last);

-- Each claim of a mention, and then one row for each document, concept and sentence.
CREATE VIEW mentioned AS
SELECT document, id AS concept, sentence_key(sentence, sentence_id) AS sentence, text, year, position
FROM standing(mentions) JOIN identity ON identity.claimed = concept;

CREATE VIEW mention AS
SELECT document, concept, sentence, min(text) AS text FROM mentioned GROUP BY ALL;

CREATE TABLE wording AS
SELECT concept, text, count(*) AS times FROM (
    SELECT document, concept, sentence, min(text) AS text FROM mentioned WHERE text IS NOT NULL
    GROUP BY ALL
) GROUP BY ALL;

CREATE TABLE document AS
SELECT document AS id,
    max(year) AS year,  -- where batches disagree the later year wins, since it cannot leak
    min(title) AS title,
    merged(string_agg(publication_type, '|')) AS publication_type,
    coalesce(bool_or(retracted), false) AS retracted,
    coalesce(max(concepts) > crowd(), false) AS crowded
FROM (
    SELECT document, year, true AS cited FROM predications
    UNION ALL BY NAME
    SELECT document, max(year) AS year, true AS cited, count(DISTINCT concept) AS concepts
    FROM mentioned GROUP BY 1
    UNION ALL BY NAME FROM standing(documents)
)
WHERE document IS NOT NULL
GROUP BY document
HAVING bool_or(cited);

-- Each claim of a predication, and then one row for each statement, document and sentence.
CREATE VIEW stated AS
WITH sentence_text AS (
    SELECT document, sentence_id, min(sentence) AS found FROM sentences GROUP BY ALL
), resolved AS (
    SELECT p.* REPLACE (
            s.id AS subject, o.id AS object,
            sentence_key(coalesce(p.sentence, found), p.sentence_id) AS sentence
        ),
        s.id > o.id AND p.predicate IN (FROM symmetric_predicate) AS flipped
    FROM predications p
    LEFT JOIN sentence_text USING (document, sentence_id)
    JOIN identity s ON s.claimed = p.subject
    JOIN identity o ON o.claimed = p.object
), oriented AS (
    SELECT * REPLACE (if(flipped, object, subject) AS subject, if(flipped, subject, object) AS object)
    FROM resolved
)
SELECT subject, predicate, object,
    -- A row with no document is a document of its own, identified by its content.
    coalesce(
        document, 'row:' || md5(concat_ws(chr(31), subject, predicate, object, year, sentence))[:16]
    ) AS document,
    document IS NULL AS alone, sentence, year, system, species, score, position
FROM oriented;

CREATE VIEW evidence AS
SELECT subject, predicate, object, document, sentence,
    max(if(alone, s.year, d.year)) AS year, bool_or(retracted AND NOT alone) IS TRUE AS retracted,
    merged(string_agg(system, '|')) AS system, merged(string_agg(species, '|')) AS species,
    max(score) AS score
FROM stated s LEFT JOIN document d ON d.id = document
GROUP BY ALL;
