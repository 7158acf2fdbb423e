-- One batch's descriptions without their repeats, and an `id` for each concept that it uses.
-- PubMed's records are left out, since another batch may replace them.

CREATE TABLE glossary AS
SELECT DISTINCT concept, field, value FROM descriptions
UNION ALL
SELECT concept, 'id', '' FROM (
    SELECT DISTINCT subject AS concept FROM predications
    UNION SELECT DISTINCT object FROM predications
    UNION SELECT DISTINCT concept FROM mentions WHERE record IS NULL
);
