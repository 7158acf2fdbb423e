-- The facts with numbers for ids. Each kind is numbered by its sorted ids, so that the order of
-- loading leaves no trace.

CREATE MACRO number(x) AS (row_number() OVER (ORDER BY x) - 1)::INTEGER;
CREATE TABLE c AS SELECT id, number(id) AS n FROM concept;
CREATE TABLE p AS SELECT id, number(id) AS n FROM (SELECT DISTINCT predicate AS id FROM evidence);
CREATE TABLE d AS SELECT *, number(id) AS n FROM (
    SELECT id, year, title, publication_type, retracted, crowded FROM document
    UNION ALL SELECT document, year, NULL, NULL, false, false FROM evidence
    ANTI JOIN document d ON d.id = evidence.document
);
CREATE TABLE s AS SELECT *, number((document, sentence)) AS n FROM (
    SELECT document, sentence FROM evidence WHERE sentence IS NOT NULL
    UNION SELECT document, sentence FROM mention WHERE sentence IS NOT NULL
);

CREATE TABLE numbered_predications AS
SELECT a.n AS subject, p.n AS predicate, b.n AS object, d.n AS document,
    coalesce(s.n, -1) AS sentence, system, species, score
FROM evidence e
LEFT JOIN s USING (document, sentence)
JOIN c a ON a.id = subject JOIN p ON p.id = predicate JOIN c b ON b.id = object
JOIN d ON d.id = e.document;

CREATE TABLE numbered_mentions AS
SELECT c.n AS concept, d.n AS document, coalesce(s.n, -1) AS sentence
FROM mention m
LEFT JOIN s USING (document, sentence)
JOIN c ON c.id = concept JOIN d ON d.id = m.document;

CREATE VIEW mentioning AS
SELECT DISTINCT concept, document FROM numbered_mentions JOIN d ON d.n = document
WHERE NOT (retracted OR crowded);

CREATE VIEW numbered_concepts AS
WITH cited AS (
    SELECT n, count(*) AS documents FROM (
        SELECT subject AS n, document FROM numbered_predications
        UNION SELECT object, document FROM numbered_predications
        UNION SELECT concept, document FROM numbered_mentions
    ) GROUP BY n
)
SELECT id, name, symbol, types, labels AS groups, species, tree, coalesce(generic, false) AS generic,
    coalesce(documents, 0) AS documents
FROM concept JOIN c USING (id) LEFT JOIN cited USING (n);

-- All that a user may type for a concept. A lower tier wins; the last is an id without its prefix.
CREATE VIEW numbered_names AS
SELECT lower(text) AS key, text, n AS concept, tier FROM (
    SELECT id, unnest([id] || aliases) AS text, 0 AS tier FROM concept
    UNION SELECT id, unnest([name, symbol]), 1 FROM concept
    UNION SELECT id, unnest(synonyms), 2 FROM concept
    UNION SELECT id, regexp_extract(id, '^[^ ]*:([^ :].*)', 1), 3 FROM concept
) JOIN c USING (id) WHERE text <> '';

CREATE VIEW numbered_weights AS
SELECT a.n AS one, b.n AS other, metric, series.year, series.by_year
FROM weight JOIN c a ON a.id = one JOIN c b ON b.id = other;
