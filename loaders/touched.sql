-- The claims whose facts can differ between the schemas `earlier` and `later`.

CREATE TABLE moved AS
SELECT claimed FROM earlier.identity e JOIN later.identity l USING (claimed) WHERE e.id <> l.id;

CREATE TABLE turned AS
SELECT predicate FROM (FROM earlier.symmetric_predicate UNION ALL FROM later.symmetric_predicate)
GROUP BY predicate HAVING count(*) = 1;

CREATE TABLE restated AS
SELECT document, subject, object FROM differing.predications
UNION ALL
SELECT document, subject, object FROM later.all_predications WHERE subject IN (FROM moved)
UNION ALL
SELECT document, subject, object FROM later.all_predications WHERE object IN (FROM moved)
UNION ALL
SELECT document, subject, object FROM later.all_predications WHERE predicate IN (FROM turned);

CREATE TABLE touched_documents AS
SELECT document FROM restated WHERE document IS NOT NULL
UNION SELECT document FROM differing.documents
UNION SELECT document FROM differing.sentences
UNION SELECT document FROM differing.mentions
UNION SELECT document FROM later.all_mentions WHERE concept IN (FROM moved);

-- Rows with no document can be the same evidence only if they join the same two concepts.
CREATE TABLE either_identity AS FROM earlier.identity UNION FROM later.identity;
CREATE TABLE touched_pairs AS
SELECT DISTINCT least(s.id, o.id) AS one, greatest(s.id, o.id) AS other FROM restated
JOIN either_identity s ON s.claimed = subject JOIN either_identity o ON o.claimed = object
WHERE document IS NULL;

CREATE MACRO touched(claims) AS TABLE
FROM query_table(claims) SEMI JOIN touched_documents USING (document);

CREATE MACRO touched_alone(claims, ids) AS TABLE
SELECT p.* FROM query_table(claims) p
JOIN query_table(ids) s ON s.claimed = subject JOIN query_table(ids) o ON o.claimed = object
SEMI JOIN touched_pairs ON one = least(s.id, o.id) AND other = greatest(s.id, o.id)
WHERE document IS NULL;
