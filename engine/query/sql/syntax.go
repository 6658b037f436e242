package sql

import (
	"encoding/json"

	"vitrine/engine/query"
)

// These types mirror DuckDB's syntax tree. Fields of type any are only ever refused.

type script struct {
	Error      bool
	ErrorType  string `json:"error_type"`
	Message    string `json:"error_message"`
	Position   json.Number
	Statements []statement
}

type statement struct{ Node selectNode }

type selectNode struct {
	Type       string
	SetOp      string `json:"setop_type"`
	Modifiers  []modifier
	With       struct{ Map []definition } `json:"cte_map"`
	Columns    []node                     `json:"select_list"`
	From       *tableRef                  `json:"from_table"`
	Where      *node                      `json:"where_clause"`
	Keys       []node                     `json:"group_expressions"`
	KeySets    [][]int                    `json:"group_sets"`
	Aggregates string                     `json:"aggregate_handling"`
	Having     *node
	Qualify    *node
	Sample     any
}

// definition is one query that WITH names.
type definition struct {
	Key   string
	Value struct {
		Aliases []string
		Node    selectNode `json:"query_node"`
	}
}

type modifier struct {
	Type       string
	Orders     []order
	Limit      *node
	Offset     *node
	LimitType  string `json:"limit_type"`
	DistinctOn []node `json:"distinct_on_targets"`
}

type order struct {
	Type       string
	NullOrder  string `json:"null_order"`
	Expression node
}

type located struct {
	Start  uint64 `json:"query_location"`
	Length int    `json:"query_location_length"`
}

func (l located) span() query.Span {
	if l.Length == 0 {
		return query.Span{}
	}
	return query.Span{Start: int(l.Start), End: int(l.Start) + l.Length}
}

type tableRef struct {
	located
	Type          string
	Alias         string
	Name          string `json:"table_name"`
	Schema        string `json:"schema_name"`
	ColumnAliases []any  `json:"column_name_alias"`
	Sample        any
	At            any `json:"at_clause"`
	Subquery      *statement
	Left, Right   *tableRef
	Condition     *node
	JoinType      string   `json:"join_type"`
	RefType       string   `json:"ref_type"`
	Using         []string `json:"using_columns"`
}

type node struct {
	located
	Class, Type, Alias string

	Names      []string `json:"column_names"`
	Literal    struct{ Kind, Text string }
	Identifier string

	Relation   string `json:"relation_name"`
	AllColumns bool   `json:"columns"`
	Exclude    []any  `json:"exclude_list"`
	ExcludeOf  []any  `json:"qualified_exclude_list"`
	Replace    []any  `json:"replace_list"`
	Rename     []any  `json:"rename_list"`
	Pattern    any    `json:"expr"`

	Function  string `json:"function_name"`
	Schema    string
	Arguments []struct {
		Name       string
		Expression node
	}
	Filter      *node
	OrderBys    modifier `json:"order_bys"`
	Distinct    bool
	ExportState bool `json:"export_state"`

	Children            []node
	Child, Left, Right  *node
	Input, Lower, Upper *node

	Checks []struct {
		When node `json:"when_expr"`
		Then node `json:"then_expr"`
	} `json:"case_checks"`
	Else *node `json:"else_expr"`

	TryCast  bool   `json:"try_cast"`
	CastType *node  `json:"type_expr"`
	TypeName string `json:"type_name"`
}
