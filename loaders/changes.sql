-- What a batch changed: the statements and concepts with it (`later`) against those without
-- (`earlier`). `linked` has the pairs of the later statements that were linked without it.

CREATE MACRO supported(statements) AS TABLE
SELECT tail AS subject, type AS predicate, head AS object, year, count AS documents
FROM query_table(statements) WHERE count > 0;

CREATE MACRO described(concepts) AS TABLE
SELECT * EXCLUDE (batches, documents, count, years, totals) FROM query_table(concepts);

CREATE TABLE changes AS
WITH old AS (FROM supported(earlier_statements)),
new AS (FROM supported(later_statements)),
known AS (SELECT DISTINCT least(tail, head) AS one, greatest(tail, head) AS other FROM linked),
compared AS (
    SELECT subject, predicate, object, coalesce(new.year, old.year) AS year,
        coalesce(new.documents, 0) - coalesce(old.documents, 0) AS documents,
        CASE
            WHEN old.documents IS NULL AND known.one IS NULL AND subject <> object
                AND NOT starts_with(predicate, 'NEG_') THEN '1 new link'
            WHEN old.documents IS NULL THEN '2 new statement'
            WHEN new.documents > old.documents THEN '3 more evidence'
            WHEN new.documents IS NULL THEN '4 removed'
            WHEN new.documents < old.documents THEN '5 less evidence'
            WHEN new.year IS DISTINCT FROM old.year THEN '6 new year'
        END AS change
    FROM new FULL JOIN old USING (subject, predicate, object)
    LEFT JOIN known ON one = least(subject, object) AND other = greatest(subject, object)
),
named AS (
    SELECT id, arg_max(coalesce(symbol, name), is_later) AS name
    FROM (SELECT *, 1 AS is_later FROM later_concepts UNION ALL SELECT *, 0 FROM earlier_concepts)
    GROUP BY id
)
SELECT change, s.name AS subject, predicate, o.name AS object, year, documents
FROM compared JOIN named s ON s.id = subject JOIN named o ON o.id = object WHERE change IS NOT NULL
UNION ALL
SELECT if(id IN (SELECT id FROM earlier_concepts), '8 described', '7 new concept'), name,
    NULL, NULL, NULL, NULL
FROM (FROM described(later_concepts) EXCEPT FROM described(earlier_concepts));
