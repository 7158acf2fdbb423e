-- What a batch changed: the facts with it (schema `later`) against those without (`earlier`).

CREATE MACRO statements(stated, mentioned, cited) AS TABLE
SELECT subject, predicate, object, min(year) AS year, count(DISTINCT document) AS documents
FROM query_table(stated) WHERE NOT retracted GROUP BY ALL
UNION ALL
SELECT a.concept, 'CO_OCCURS', b.concept, min(year), count(DISTINCT d.id)
FROM (SELECT DISTINCT document, concept FROM query_table(mentioned)) a
JOIN (SELECT DISTINCT document, concept FROM query_table(mentioned)) b
    ON a.document = b.document AND a.concept < b.concept
JOIN query_table(cited) d ON d.id = a.document AND NOT (retracted OR crowded)
GROUP BY ALL;

CREATE TABLE changes AS
WITH old AS MATERIALIZED (FROM statements('earlier.evidence', 'earlier.mention', 'earlier.document')),
new AS (FROM statements('later.evidence', 'later.mention', 'later.document')),
linked AS (
    SELECT DISTINCT least(subject, object) AS one, greatest(subject, object) AS other
    FROM old WHERE NOT starts_with(predicate, 'NEG_')
),
compared AS (
    SELECT subject, predicate, object, coalesce(new.year, old.year) AS year,
        coalesce(new.documents, 0) - coalesce(old.documents, 0) AS documents,
        CASE
            WHEN old.documents IS NULL AND linked.one IS NULL AND subject <> object
                AND NOT starts_with(predicate, 'NEG_') THEN '1 new link'
            WHEN old.documents IS NULL THEN '2 new statement'
            WHEN new.documents > old.documents THEN '3 more evidence'
            WHEN new.documents IS NULL THEN '4 removed'
            WHEN new.documents < old.documents THEN '5 less evidence'
            WHEN new.year IS DISTINCT FROM old.year THEN '6 new year'
        END AS change
    FROM new FULL JOIN old USING (subject, predicate, object)
    LEFT JOIN linked ON one = least(subject, object) AND other = greatest(subject, object)
),
named AS (
    SELECT id, arg_max(coalesce(symbol, name), is_later) AS name
    FROM (SELECT *, 1 AS is_later FROM later.concept UNION ALL SELECT *, 0 FROM earlier.concept)
    GROUP BY id
)
SELECT change, s.name AS subject, predicate, o.name AS object, year, documents
FROM compared JOIN named s ON s.id = subject JOIN named o ON o.id = object WHERE change IS NOT NULL
UNION ALL
SELECT if(id IN (SELECT id FROM earlier.concept), '8 described', '7 new concept'), name,
    NULL, NULL, NULL, NULL
FROM (
    SELECT * EXCLUDE (batches) FROM later.concept
    EXCEPT SELECT * EXCLUDE (batches) FROM earlier.concept
);
