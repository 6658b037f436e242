package main

import (
	"fmt"
	"testing"

	"vitrine/app/open"
	"vitrine/engine/data"
	"vitrine/loaders"
)

func TestQueryCountsVoxelsEventsAndParticlesAsALoopDoes(t *testing.T) {
	for path, condition := range map[string]string{"example:head": "value > 185", "example:canvas": "x < 100", "example:galaxies": "species = 'gas'"} {
		dataset, err := open.Dataset(t.Context(), loaders.Options{}, path)
		if err != nil {
			t.Fatal(err)
		}
		passes := map[bool]int{}
		switch dataset := dataset.(type) {
		case *data.Volume:
			for voxel := range dataset.Voxels() {
				passes[dataset.At(0, voxel, 0, 0) > 185]++
			}
		case *data.Events:
			for stroke := range dataset.Len() {
				passes[dataset.Point(stroke).X < 100]++
			}
		case *data.Particles:
			passes[true] = dataset.Counts()[data.Gas]
		}
		got, complaint, _ := vitrine(t, "query", "SELECT count(*) AS n FROM t WHERE "+condition, "t="+path)
		if want := fmt.Sprintf("n\n%d\n", passes[true]); got != want || passes[true] == 0 {
			t.Errorf("%s gives %q, not %q; %s", path, got, want, complaint)
		}
	}
}
