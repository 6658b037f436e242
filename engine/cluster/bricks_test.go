package cluster

import (
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"vitrine/engine/volume"
	"vitrine/internal/mpi"
)

func TestBricksShareOutEveryVoxelOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims := [3]int(rapid.SliceOfN(rapid.IntRange(2, 40), 3, 3).Draw(t, "dims"))
		ranks, whole := rapid.IntRange(1, 40).Draw(t, "ranks"), extent{Dims: dims}
		b, owners := newBricking(dims, ranks), make([]int, whole.voxels())
		for rank := range ranks {
			own, held := b.own(rank), b.held(rank)
			if own.within(held) != own || held.within(whole) != held {
				t.Fatalf("rank %d owns %v and holds %v", rank, own, held)
			}
			for axis := range dims {
				box := b.Boxes[rank]
				lo, hi := max(int(box.Min[axis])-volume.PartMargin, 0), min(int(box.Max[axis])+volume.PartMargin, dims[axis]-1)
				if own.voxels() > 0 && (held.First[axis]%volume.PartAlignment != 0 || held.First[axis] > lo || held.First[axis]+held.Dims[axis] <= hi) {
					t.Fatalf("rank %d draws %v and holds %v", rank, box, held)
				}
			}
			for i := range own.voxels() {
				owners[whole.index(own.First[0]+i%own.Dims[0], own.First[1]+i/own.Dims[0]%own.Dims[1], own.First[2]+i/own.Dims[0]/own.Dims[1])]++
			}
		}
		for i, count := range owners {
			if count != 1 {
				t.Fatalf("voxel %d has %d owners", i, count)
			}
		}
		if order := b.Order(mgl64.Vec3{-1, 20, 99}); len(order) != ranks {
			t.Fatal(order)
		}
	})
}

func TestBricksOfALargeVolumeAreEven(t *testing.T) {
	dims := [3]int{2048, 2048, 1500}
	for _, ranks := range []int{3, 16, 100, 1024} {
		b, share := newBricking(dims, ranks), float64(extent{Dims: dims}.voxels())/float64(ranks)
		for rank := range ranks {
			if held := float64(b.held(rank).voxels()); held > 1.3*share {
				t.Errorf("rank %d of %d holds %.2f times its share", rank, ranks, held/share)
			}
		}
	}
}

func TestEachRankOfASimulationGetsOneRenderRankOfItsNode(t *testing.T) {
	// Two nodes with three and two render ranks, of which one looked before rank 9 had appeared; and a node with no simulation.
	views := [][]int{{0, 2, 4, 6, 8, 10}, {0, 2, 4, 6, 8, 10}, {0, 2, 4, 6, 8, 10}, {1, 3, 5, 7, 9}, {1, 3, 5, 7}, nil}
	var seen []int
	var counts []int32
	for _, view := range views {
		seen, counts = append(seen, view...), append(counts, int32(len(view)))
	}
	parts, _ := mpi.Consecutive(counts)
	for rank, want := range []string{"[0 2]", "[4 6]", "[8 10]", "[1 3 5 9]", "[7]", "[]"} {
		if got := fmt.Sprint(deal(seen, parts, rank)); got != want {
			t.Errorf("render rank %d gets %s, want %s", rank, got, want)
		}
	}
}
