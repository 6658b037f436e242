package cluster

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"vitrine/engine/data"
	"vitrine/engine/particles"
)

// Tree cuts all of space into one box a rank by recursive multi-section. A box has its lower faces, and not its upper ones.
type Tree struct {
	root  node
	Boxes []data.Box // by rank
}

// node is cut across an axis into children, or is one rank's box.
type node struct {
	axis     int
	cuts     []float32
	children []node
	rank     int
}

// NewTree gives each rank an equal share of the points, which it reorders. It takes the number of ranks on each machine,
// and cuts among the machines first, so that the boxes of one fill a box together.
func NewTree(points []mgl32.Vec3, machines ...int) *Tree {
	t := &Tree{}
	t.root = t.section(slices.DeleteFunc(points, func(p mgl32.Vec3) bool { return 0*p[0]+0*p[1]+0*p[2] != 0 }), particles.Everywhere, machines, 3)
	return t
}

// section cuts a box between groups of ranks, so that the remaining levels need about as many parts each.
func (t *Tree) section(points []mgl32.Vec3, box data.Box, groups []int, levels int) node {
	ranks := total(groups)
	if ranks == 1 {
		t.Boxes = append(t.Boxes, box)
		return node{rank: len(t.Boxes) - 1}
	}
	if len(groups) == 1 {
		groups, levels = slices.Repeat([]int{1}, ranks), 3
	}
	n, parts := node{axis: widestAxis(points)}, max(int(math.Round(math.Pow(float64(len(groups)), 1/float64(levels)))), 2)
	slices.SortFunc(points, func(a, b mgl32.Vec3) int { return compare(a[n.axis], b[n.axis]) })
	rest, first, after := box, 0, 0
	for part := range parts {
		within := groups[part*len(groups)/parts : (part+1)*len(groups)/parts]
		after += total(within)
		own, end := rest, after*len(points)/ranks
		if after < ranks {
			cut := float32(min(max(0, rest.Min[n.axis]), rest.Max[n.axis]))
			if end < len(points) {
				cut = points[end][n.axis]
			}
			for end > first && points[end-1][n.axis] >= cut {
				end--
			}
			n.cuts = append(n.cuts, cut)
			own.Max[n.axis], rest.Min[n.axis] = float64(cut), float64(cut)
		}
		n.children = append(n.children, t.section(points[first:end], own, within, max(levels-1, 1)))
		first = end
	}
	return n
}

func total(counts []int) (sum int) {
	for _, count := range counts {
		sum += count
	}
	return sum
}

// compare is cmp.Compare for numbers that are not NaN, at half the cost.
func compare(a, b float32) int {
	switch {
	case a < b:
		return -1
	case a > b:
		return 1
	}
	return 0
}

// widestAxis goes by the mean deviation, which a few strays do not sway.
func widestAxis(points []mgl32.Vec3) int {
	var spreads [3]float64
	for axis := range spreads {
		mean := 0.0
		for _, p := range points {
			mean += float64(p[axis]) / float64(len(points))
		}
		for _, p := range points {
			spreads[axis] += math.Abs(float64(p[axis]) - mean)
		}
	}
	return slices.Index(spreads[:], slices.Max(spreads[:]))
}

func (n *node) childAt(x float32) (i int) {
	for i < len(n.cuts) && x >= n.cuts[i] {
		i++
	}
	return i
}

// Near appends the ranks whose boxes come within a distance of a point, along each axis.
func (t *Tree) Near(ranks []int, point mgl32.Vec3, distance float32) []int {
	return t.root.near(ranks, &point, distance)
}

func (n *node) near(ranks []int, point *mgl32.Vec3, distance float32) []int {
	if n.children == nil {
		return append(ranks, n.rank)
	}
	for i, last := n.childAt(point[n.axis]-distance), n.childAt(point[n.axis]+distance); i <= last; i++ {
		ranks = n.children[i].near(ranks, point, distance)
	}
	return ranks
}

// Order lists the ranks so that no box hides a part of an earlier one from the eye.
func (t *Tree) Order(eye mgl64.Vec3) []int { return t.root.order(nil, eye) }

func (n *node) order(ranks []int, eye mgl64.Vec3) []int {
	if n.children == nil {
		return append(ranks, n.rank)
	}
	// Outward from the eye's own part. No ray meets parts on both sides of it.
	own := n.childAt(float32(eye[n.axis]))
	for i := own; i >= 0; i-- {
		ranks = n.children[i].order(ranks, eye)
	}
	for i := own + 1; i < len(n.children); i++ {
		ranks = n.children[i].order(ranks, eye)
	}
	return ranks
}
