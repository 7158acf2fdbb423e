-- The facts that belong to no one document. Reads claimed.sql's tables, `identity` (claimed, id),
-- `type_groups` (type, label), and the `wording` of all documents.

CREATE TABLE concept AS
WITH existing AS (
    SELECT id, distinct_sorted(list(batch)) AS batches,
        distinct_sorted(list(concept) FILTER (concept <> id)) AS aliases
    FROM used JOIN identity ON identity.claimed = concept WHERE batch IS NOT NULL GROUP BY id
), worded AS (  -- the words that authors use most for it
    SELECT concept AS id, [w.text FOR w IN list_sort(list({rarity: -times, text: text}))[:10]] AS words
    FROM wording GROUP BY concept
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
    FROM description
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

-- Of several ready-made series for a link, the one that starts last: it cannot leak.
CREATE TABLE weight AS
SELECT least(s.id, o.id) AS one, greatest(s.id, o.id) AS other, metric,
    max({year: year, by_year: by_year}) AS series
FROM weights JOIN identity s ON s.claimed = subject JOIN identity o ON o.claimed = object
GROUP BY ALL;
