package cluster_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"vitrine/engine/cluster"
	"vitrine/engine/data"
)

func holders(boxes []data.Box, p mgl32.Vec3) (ranks []int) {
	for rank, box := range boxes {
		inside := true
		for axis, x := range p {
			inside = inside && float64(x) >= box.Min[axis] && float64(x) < box.Max[axis]
		}
		if inside {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}

func TestBoxesAreBalancedAndOrdered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		anywhere := func() mgl32.Vec3 {
			return mgl32.Vec3{3 * float32(random.NormFloat64()), float32(random.ExpFloat64()), float32(random.NormFloat64())}
		}
		nodes, ranks := rapid.SliceOfN(rapid.IntRange(1, 20), 1, 9).Draw(t, "nodes"), 0
		for _, count := range nodes {
			ranks += count
		}
		points := make([]mgl32.Vec3, rapid.IntRange(0, 400).Draw(t, "points"))
		for i := range points {
			points[i] = anywhere()
		}
		tree, counts := cluster.NewTree(slices.Clone(points), nodes...), make([]int, ranks)
		for _, p := range points {
			owners := holders(tree.Boxes, p)
			if len(owners) != 1 || !slices.Equal(tree.Near(nil, p, 0), owners) {
				t.Fatalf("%v is in %v, and near %v", p, owners, tree.Near(nil, p, 0))
			}
			counts[owners[0]]++
		}
		if slices.Max(counts)-slices.Min(counts) > 2 {
			t.Fatalf("the boxes hold %v", counts)
		}
		first := 0
		for _, count := range nodes {
			hull := data.Box{Min: tree.Boxes[first].Min, Max: tree.Boxes[first+count-1].Max}
			for _, p := range points {
				owner := holders(tree.Boxes, p)[0]
				if inside := holders([]data.Box{hull}, p) != nil; inside != (owner >= first && owner < first+count) {
					t.Fatalf("the boxes of the node from rank %d on do not fill a box of their own", first)
				}
			}
			first += count
		}
		eye := anywhere()
		order := tree.Order(mgl64.Vec3{float64(eye[0]), float64(eye[1]), float64(eye[2])})
		for range 10 {
			ray, reached := anywhere().Sub(anywhere()), 0
			for step := range 50 {
				place := slices.Index(order, holders(tree.Boxes, eye.Add(ray.Mul(float32(step)/20)))[0])
				if place < reached {
					t.Fatalf("a ray from %v goes back in the order %v", eye, order)
				}
				reached = place
			}
		}
	})
}

func TestPointsOnALatticeHaveOneBoxEach(t *testing.T) {
	points := make([]mgl32.Vec3, 4096)
	for i := range points {
		points[i] = mgl32.Vec3{float32(i % 4), float32(i / 4 % 2), 0}
	}
	tree, owners := cluster.NewTree(slices.Clone(points), 4, 4), map[int]bool{}
	for _, p := range points[:8] {
		owners[tree.Near(nil, p, 0)[0]] = true
	}
	if len(owners) != 8 {
		t.Errorf("eight places are in the boxes %v", owners)
	}
}

// Every rank does this for each new state.
func BenchmarkTreeOf1024Ranks(b *testing.B) {
	random, points := rand.New(rand.NewPCG(1, 2)), make([]mgl32.Vec3, 64*1024)
	for i := range points {
		points[i] = mgl32.Vec3{float32(random.NormFloat64()), float32(random.NormFloat64()), float32(random.NormFloat64())}
	}
	for b.Loop() {
		cluster.NewTree(slices.Clone(points), slices.Repeat([]int{8}, 128)...)
	}
}
