// How many nodes the database has besides lbdgraph's own two markers.
RETURN COUNT { () } - COUNT { (:Store {name: 'lbdgraph'}) } - COUNT { (:Store {name: 'lbdgraph-lock'}) } AS others
