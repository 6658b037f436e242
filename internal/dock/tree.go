// Package dock arranges named tabs in a tree of splits. A tree is a value: each change returns a new one.
package dock

import "slices"

// Tree is an arrangement of tabs.
type Tree struct {
	Root Node `json:"root"`
	// Maximized names a tab whose pane fills the space alone.
	Maximized string `json:"maximized,omitempty"`
}

// Node is a pane of tabs or, with Children, a split.
type Node struct {
	Share    float64  `json:"share,omitempty"` // of the parent's length, against its siblings'
	Tabs     []string `json:"tabs,omitempty"`
	Active   string   `json:"active,omitempty"`
	Stacked  bool     `json:"stacked,omitempty"` // children run from top to bottom
	Children []Node   `json:"children,omitempty"`
}

// Side is where a tab lands on a pane.
type Side int

// The sides. Middle joins the pane's tabs.
const (
	Middle Side = iota
	Left
	Right
	Top
	Bottom
)

// Tabs lists all tabs in reading order.
func (t Tree) Tabs() []string { return t.Root.all() }

// Has reports whether a tab is in the tree.
func (t Tree) Has(tab string) bool { return slices.Contains(t.Tabs(), tab) }

func (n Node) all() []string {
	tabs := slices.Clone(n.Tabs)
	for _, child := range n.Children {
		tabs = append(tabs, child.all()...)
	}
	return tabs
}

// Select brings a tab to the front.
func (t Tree) Select(tab string) Tree {
	maximized := t.Maximized
	t.Maximized = ""
	return t.edit(tab, func(pane *Node) {
		pane.Active = tab
		if !slices.Contains(pane.Tabs, maximized) {
			maximized = ""
		}
	}).maximize(maximized)
}

// ToggleMaximized lets a tab's pane fill the space, or restores the rest.
func (t Tree) ToggleMaximized(tab string) Tree {
	if t.Maximized != "" {
		return t.maximize("")
	}
	return t.Select(tab).maximize(tab)
}

func (t Tree) maximize(tab string) Tree {
	if t.Maximized = tab; !t.Has(tab) {
		t.Maximized = ""
	}
	return t
}

// Close takes a tab out. An emptied pane leaves its space to its siblings.
func (t Tree) Close(tab string) Tree {
	return t.edit(tab, func(pane *Node) {
		i := slices.Index(pane.Tabs, tab)
		if pane.Tabs = slices.Delete(pane.Tabs, i, i+1); pane.Active == tab && len(pane.Tabs) > 0 {
			pane.Active = pane.Tabs[max(i-1, 0)]
		}
	}).maximize(t.Maximized)
}

// Place moves or adds a tab to a side of the pane that holds anchor; in the middle it goes after anchor.
// With no such pane, it goes to that side of the whole.
func (t Tree) Place(tab, anchor string, side Side) Tree {
	const moving = "\x00" // holds the new place while the old one closes
	t.Maximized = ""
	if t.Has(anchor) {
		t = t.edit(anchor, func(pane *Node) { *pane = pane.with(moving, anchor, side, 0.5) })
	} else {
		t.Root = t.Root.with(moving, "", max(side, Left), 0.3).tidy()
	}
	return t.Close(tab).edit(moving, func(pane *Node) {
		pane.Tabs[slices.Index(pane.Tabs, moving)], pane.Active = tab, tab
	})
}

func (n Node) with(tab, after string, side Side, share float64) Node {
	if side == Middle {
		n.Tabs = slices.Insert(n.Tabs, slices.Index(n.Tabs, after)+1, tab)
		return n
	}
	split := Node{Share: n.Share, Stacked: side == Top || side == Bottom}
	n.Share = 1 - share
	split.Children = []Node{n, {Share: share, Tabs: []string{tab}}}
	if side == Left || side == Top {
		slices.Reverse(split.Children)
	}
	return split
}

// Reopen adds a tab beside the neighbour that it has in a model arrangement, or else at the right.
func (t Tree) Reopen(tab string, model Tree) Tree {
	if t.Has(tab) {
		return t.Select(tab)
	}
	anchor, side := model.Root.neighbour(tab, t)
	return t.Place(tab, anchor, side)
}

// neighbour finds the closest tab that is also in t, and on which side of it tab lies.
// It gives no anchor for a tab that runs along the edge of the whole.
func (n Node) neighbour(tab string, t Tree) (anchor string, side Side) {
	if i := slices.IndexFunc(n.Tabs, t.Has); i >= 0 && slices.Contains(n.Tabs, tab) {
		return n.Tabs[i], Middle
	}
	own := slices.IndexFunc(n.Children, func(child Node) bool { return slices.Contains(child.all(), tab) })
	if own < 0 {
		return "", Right
	}
	if anchor, side := n.Children[own].neighbour(tab, t); anchor != "" {
		return anchor, side
	}
	before, after := Left, Right
	if n.Stacked {
		before, after = Top, Bottom
	}
	for _, sibling := range []struct {
		index int
		side  Side
	}{{own - 1, after}, {own + 1, before}} {
		if sibling.index >= 0 && sibling.index < len(n.Children) {
			if tabs := n.Children[sibling.index].all(); slices.ContainsFunc(tabs, t.Has) {
				return tabs[slices.IndexFunc(tabs, t.Has)], sibling.side
			}
		}
	}
	return "", after
}

// edit changes a copy of the pane that holds a tab.
func (t Tree) edit(tab string, change func(pane *Node)) Tree {
	t.Root = t.Root.edited(tab, change).tidy()
	return t
}

func (n Node) edited(tab string, change func(*Node)) Node {
	if slices.Contains(n.Tabs, tab) {
		n.Tabs = slices.Clone(n.Tabs)
		change(&n)
		return n
	}
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = child.edited(tab, change)
	}
	return n
}

// tidy drops empty panes, dissolves splits of one child or of their parent's direction, and makes shares sum to 1.
func (n Node) tidy() Node {
	if len(n.Children) == 0 {
		if len(n.Tabs) == 0 {
			return Node{}
		}
		if !slices.Contains(n.Tabs, n.Active) {
			n.Active = n.Tabs[0]
		}
		return Node{Share: n.Share, Tabs: n.Tabs, Active: n.Active}
	}
	var children []Node
	var total float64
	for _, child := range n.Children {
		if child = child.tidy(); len(child.Tabs)+len(child.Children) == 0 {
			continue
		}
		if child.Share <= 0 {
			child.Share = 1
		}
		total += child.Share
		if len(child.Children) == 0 || child.Stacked != n.Stacked {
			children = append(children, child)
			continue
		}
		for _, grandchild := range child.Children {
			grandchild.Share *= child.Share
			children = append(children, grandchild)
		}
	}
	if len(children) == 1 {
		children[0].Share = n.Share
		return children[0]
	}
	for i := range children {
		children[i].Share /= total
	}
	return Node{Share: n.Share, Stacked: n.Stacked && len(children) > 0, Children: children}
}
