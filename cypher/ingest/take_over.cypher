// Become the writer. This waits for any commit that the last one left in flight.
MATCH (store:Store {name: 'lbdgraph'})
SET store.writer = $writer
