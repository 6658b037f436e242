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
	rest, first, after := box, 0, 0
	for part := range parts {
		within := groups[part*len(groups)/parts : (part+1)*len(groups)/parts]
		after += total(within)
		own, end := rest, after*len(points)/ranks
		if after < ranks {
			cut := float32(min(max(0, rest.Min[n.axis]), rest.Max[n.axis]))
			if end < len(points) {
				var below int
				cut, below = choose(points[first:], n.axis, end-first)
				end = first + below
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

// choose finds the coordinate that would be at an index if the points were sorted, and moves those below it to the front.
func choose(points []mgl32.Vec3, axis, index int) (value float32, below int) {
	for luck := uint32(1); ; {
		luck = luck*1664525 + 1013904223 // the same on all ranks
		value = points[uint64(luck)*uint64(len(points))>>32][axis]
		less := sift(points, axis, value)
		if index < less {
			points = points[:less]
			continue
		}
		// Only a pivot with nothing below it needs its equals moved out of the way.
		if less == 0 {
			if less = sift(points, axis, math.Nextafter32(value, float32(math.Inf(1)))); index < less {
				return value, below
			}
		}
		points, index, below = points[less:], index-less, below+less
	}
}

// sift moves the points below a value to the front, and counts them. It has no branch to mispredict.
func sift(points []mgl32.Vec3, axis int, value float32) (less int) {
	for i := range points {
		step := 0
		if points[i][axis] < value {
			step = 1
		}
		points[i], points[less] = points[less], points[i]
		less += step
	}
	return less
}

// widestAxis goes by the mean deviation, which a few strays do not sway.
func widestAxis(points []mgl32.Vec3) int {
	var x, y, z float64
	for _, p := range points {
		x, y, z = x+float64(p[0]), y+float64(p[1]), z+float64(p[2])
	}
	count, spreads := float64(len(points)), [3]float64{}
	x, y, z = x/count, y/count, z/count
	for _, p := range points {
		spreads[0] += math.Abs(float64(p[0]) - x)
		spreads[1] += math.Abs(float64(p[1]) - y)
		spreads[2] += math.Abs(float64(p[2]) - z)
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
