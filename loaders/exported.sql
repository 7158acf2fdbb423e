-- The facts as plain tables, which `load` reads back to the same graph.

CREATE MACRO joined(xs) AS array_to_string(xs, '|');
CREATE MACRO sentence_id(key) AS CASE WHEN sentence_words(key) IS NULL THEN '#' || key[2:] END;

CREATE VIEW exported_concepts AS
SELECT id, nullif(name, id) AS name, symbol, joined(types) AS type, joined(synonyms) AS synonyms,
    species, joined(tree) AS tree, generic, NULL AS same_as
FROM concept
UNION ALL BY NAME SELECT unnest(aliases) AS id, id AS same_as FROM concept;

CREATE VIEW exported_documents AS
SELECT id AS document, year, title, publication_type, retracted FROM document;

CREATE VIEW exported_predications AS
SELECT subject, predicate, object,
    CASE WHEN document IN (SELECT id FROM document) THEN document END AS document, year,
    sentence_words(sentence) AS sentence, sentence_id(sentence) AS sentence_id, system, species, score,
    predicate IN (FROM symmetric_predicate) AS "symmetric"
FROM evidence;

CREATE VIEW exported_mentions AS
SELECT concept, document, sentence_words(sentence) AS sentence, sentence_id(sentence) AS sentence_id
FROM mention;

CREATE VIEW exported_weights AS
SELECT one AS subject, other AS object, metric, series.year,
    array_to_string(series.by_year, ';') AS by_year
FROM weight;
