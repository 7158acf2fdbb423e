-- Which ids the batches use, and what they say of them. It is read before ids are joined.

CREATE TABLE description AS SELECT DISTINCT concept, field, value FROM glossary WHERE field <> 'id';

-- An id that only a replaced record uses has no batch: it makes no concept.
CREATE TABLE used AS
SELECT concept, batch FROM (
    SELECT concept, position FROM glossary WHERE field IN ('id', 'same_as')
    UNION SELECT value, position FROM glossary WHERE field = 'same_as'
    UNION SELECT DISTINCT concept, if(stands(position, record, last), position, NULL)
    FROM all_mentions LEFT JOIN last_record USING (document) WHERE record IS NOT NULL
) LEFT JOIN batches USING (position);

CREATE TABLE symmetric_predicate AS
SELECT predicate FROM symmetric_predicates UNION SELECT 'NEG_' || predicate FROM symmetric_predicates;
