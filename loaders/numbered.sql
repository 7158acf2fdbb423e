-- The facts with numbers for ids. Each kind is numbered by its sorted ids, so that the order of
-- loading leaves no trace.

CREATE MACRO number(x) AS (row_number() OVER (ORDER BY x) - 1)::INTEGER;
CREATE TABLE c AS SELECT id, number(id) AS n FROM concept;
CREATE TABLE p AS SELECT id, number(id) AS n FROM (SELECT DISTINCT predicate AS id FROM predications);
CREATE TABLE d AS SELECT *, number(id) AS n FROM (
    SELECT *, false AS alone FROM document
    UNION ALL SELECT DISTINCT document, year, NULL, NULL, false, false, true FROM stated
    ANTI JOIN document d ON d.id = stated.document WHERE alone
);

-- Every claim, by context. A mention has no predicate and no object.
CREATE VIEW numbered_claims AS
SELECT a.n AS subject, p.n AS predicate, b.n AS object, d.n AS document, sentence,
    system, species, score, position
FROM stated
JOIN c a ON a.id = subject JOIN p ON p.id = predicate JOIN c b ON b.id = object
JOIN d ON d.id = stated.document
UNION ALL
SELECT c.n, -1, -1, d.n, sentence, NULL, NULL, NULL, position
FROM mentioned JOIN c ON c.id = concept JOIN d ON d.id = mentioned.document;

CREATE VIEW numbered_concepts AS
SELECT * EXCLUDE (labels) REPLACE (coalesce(generic, false) AS generic), labels AS groups FROM concept;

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
