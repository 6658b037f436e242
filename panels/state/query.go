package state

// Query is what the query builder, the result table and the heatmap of one table share.
type Query struct {
	SQL    string            `json:"sql"`
	Params map[string]string `json:"params,omitempty"` // as typed
	// Rows lists the rows that make up the groups, in place of the groups.
	Rows bool `json:"rows"`
	// Sort names the column that the list is sorted by, if any.
	Sort       string    `json:"sort,omitempty"`
	Descending bool      `json:"descending,omitempty"`
	Selection  Selection `json:"selection,omitzero"`
}

// Selection is a set of a query's groups. It lapses when the query no longer has its keys.
type Selection struct {
	Keys      []string   `json:"keys"`      // as SQL
	Values    [][]string `json:"values"`    // for each key, as SQL
	Predicate string     `json:"predicate"` // picks the groups' rows
}
